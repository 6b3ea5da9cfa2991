"""Lets the model read its own trace, so that it explains itself from the record."""

from typing import Literal

from wakeful.cognition.rules.fences import fence, quoted, unfenced
from wakeful.cognition.rules.verdicts import failures
from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.trace import Trace
from wakeful.cognition.types.trust import Trust
from wakeful.tools.base import Situation, builtin


class Turn(Frozen):
    turn: Literal["previous", "current"] = "previous"


@builtin(Turn, read_only=True)
def introspect(arguments: Turn, situation: Situation) -> ToolResult:
    """Read what you saw and did in a turn, to say why you said it."""
    trace = situation.trace
    if arguments.turn == "previous":
        try:
            trace = situation.stores.episodes.trace(thread=trace.thread, other_than=trace.episode)
        except NotFound:
            return ToolResult(text="This thread has no earlier turn.")
    trust: Trust = "untrusted" if trace.tainted else "agent"  # the calls of a tainted turn may quote outside text
    return ToolResult(
        text=fence("\n".join(_account(trace)), trust),
        trust=trust,
        sources=tuple(source for entry in trace.winners for source in entry.bid.sources),
    )


def _account(trace: Trace) -> list[str]:
    shown = [entry.bid for entry in trace.winners if entry.bid.kind != "message"]
    lines = [
        f"Message: {clip(trace.message, 100)}",
        f"In the workspace: {len(shown)} items; left out: {len(trace.losers)}",
    ]
    lines += [quoted(clip(bid.text, 80), "agent", bid.time, bid.speaker) for bid in shown]
    lines += [f"Rule in force: {rule.text}" for rule in trace.rules]
    lines += [
        f"Called {event.call}, {event.result.status}: {clip(unfenced(event.result.text), 80)}" for event in trace.tools
    ]
    for number, draft in enumerate(trace.drafts, 1):
        problems = "; ".join(verdict.problem or "" for verdict in failures(draft.verdicts))
        lines.append(f"Draft {number} failed: {problems}" if problems else f"Draft {number} passed its checks.")
    lines.append(
        f"Revisions: {trace.revisions}; model calls: {len(trace.calls)}; ended: {trace.stop_reason or 'not yet'}"
    )
    return lines
