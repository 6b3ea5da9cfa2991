"""Converts episodes as store revision 0005 and dump format 1 kept them. Migration 0006 runs this, so do not edit it.

An unfinished episode was one JSON object, kept in `episodes.progress` and in the `episode` channel of a checkpoint.
A background episode's kind was in its thread's name, as `background:ERRAND:ID`.
"""

import json
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import sqlalchemy as sa

from wakeful.memory.db.digests import digest

Json = dict[str, Any]

_records = sa.table("records", *map(sa.column, ("user", "id", "source")))
_instructions = sa.table("instructions", *map(sa.column, ("user", "digest", "text")))
_plans = sa.table("plans", *map(sa.column, ("user", "episode", "round")), sa.column("plan", sa.JSON))


def upgrade_episode(db: sa.Connection, row: Mapping[str, Any]) -> Json:
    """Store the plans and instructions of an old row of `episodes`, and return the values of its new columns."""
    user, source = row["user"], None
    if row["thread"].startswith("background:"):
        source = db.scalar(sa.select(_records.c.source).filter_by(user=user, id=row["message"]))
    columns: dict[str, Any] = kind_and_goal(row["thread"], source) if row["message"] else {"kind": None}
    if not row["progress"]:
        return columns
    old = {"instructions": "", "deliberate": False, "tainted_history": False} | json.loads(row["progress"])
    for plan in _plans_in(old):
        db.execute(_plans.insert().values(user=user, episode=row["id"], round=plan["round"], plan=plan))
    if text := old["instructions"]:
        columns["instructions"] = name = digest(text, 12)
        if not db.scalar(sa.select(_instructions.c.digest).filter_by(user=user, digest=name)):
            db.execute(_instructions.insert().values(user=user, digest=name, text=text))
    trace = row["trace"] or zlib.compress(json.dumps(old["trace"]).encode())
    return {**columns, "deliberate": old["deliberate"], "trace": trace}


def kind_and_goal(thread: str, source: str | None) -> Json:
    """`source` is that of the record that began the episode."""
    if source != "heartbeat":
        return {"kind": "message"}
    errand = thread.split(":")[1]
    return {"events": {"kind": "event"}, "errand": {"kind": "errand"}}.get(errand, {"kind": "goal", "goal": errand})


def calls_in(old: Json) -> list[Json]:
    """Every call of the episode, with its step. The pending ones come last."""
    made = [*(event["call"] for event in old["trace"]["tools"]), *old["pending"]]
    return [
        {**call, "step": step, "approval": old["approvals"].get(str(step)), "refusal": old["refused"].get(str(step))}
        for step, call in enumerate(made)
    ]


def shown_in(old: Json) -> Json:
    """The records that the model had been shown, and whether any text was untrusted."""
    won = [entry["bid"] for auction in old["trace"]["passes"] for entry in auction["entries"] if entry["won"]]
    shown = [*(bid for bid in won if bid["kind"] != "message"), *(event["result"] for event in old["trace"]["tools"])]
    return {
        "sources": list(dict.fromkeys(source for each in shown for source in each["sources"])),
        "read_untrusted": any(each["trust"] == "untrusted" for each in shown),
        "tainted_history": old["tainted_history"],
    }


def _plans_in(old: Json) -> Iterator[Json]:
    calls, number = calls_in(old), 0
    for message in old["transcript"]:
        made = [call["id"] for call in message["data"].get("tool_calls", ())]
        if not made or made != [call["id"] for call in calls[: len(made)]]:
            continue
        planned, calls = calls[: len(made)], calls[len(made) :]
        if [call["name"] for call in planned] != ["ask_user"]:  # a question by itself was no round of calls
            ending = {"draft": old["draft"], "intent": old["intent"]}
            yield {"round": number, "message": message, "calls": planned, **ending, **shown_in(old)}
            number += 1
