"""Reads a checkpoint of release 0086772, where the channel `episode` held the whole turn, or None between turns."""

from typing import Any

from wakeful.memory.db.revision_0005 import calls_in, kind_and_goal, shown_in

_CONTEXT = ("memory", "fact", "skill", "summary", "conflict", "timers", "alarm")


def upgraded(channels: dict[str, Any]) -> dict[str, Any]:
    """The old turn as today's channels. Those that a node has written since take precedence."""
    newer = {name: value for name, value in channels.items() if name != "episode"}
    if not (old := channels["episode"]):
        return newer
    trace, message = old["trace"], old["message"]
    trigger = {"text": message["text"], "thread": trace["thread"], **kind_and_goal(trace["thread"], message["source"])}
    won = [entry["bid"] for auction in trace["passes"] for entry in auction["entries"] if entry["won"]]
    renamed = {
        "trigger": {**trigger, "instructions": old["instructions"], "deliberate": old["deliberate"]},
        "hosted": old["may_be_silent"],
        "ignited": any(bid["kind"] not in _CONTEXT for bid in won),
        "calls": calls_in(old)[len(trace["tools"]) :],
        "approvals": old["unanswered"],
        "results": trace["tools"],
        "verdicts": trace["drafts"][-1]["verdicts"] if trace["drafts"] else [],
        "model_calls": trace["calls"],
    }
    return {**trace, **old, **shown_in(old), **renamed, **newer}
