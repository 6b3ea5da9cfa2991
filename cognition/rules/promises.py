"""Checks what a draft says that it has done, or will do, against what the stores show."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from wakeful.cognition.language.dates import WEEKDAYS, weekdays_named
from wakeful.cognition.language.promises import is_future, may_ask_for_a_deed, speaks_of_the_past
from wakeful.cognition.language.words import terms
from wakeful.cognition.rules.verdicts import Verdict
from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.timers import Timer

_DOES = {
    "reminds": {"set_timer"},
    "saved": {"write_note"},
    "cancelled": {"cancel_timer"},
    "scheduled": {"set_timer"},
    "listed or ticked off": {"add_task", "set_task"},
    "sent": set(),
}
_OUR_TOOLS = {tool for tools in _DOES.values() for tool in tools}
"""The effects of any other tool are unknown, so it may have done what is claimed."""


@dataclass(frozen=True)
class Deeds:
    """What has really been done, according to the journal and the timers."""

    now: datetime
    timers: Sequence[Timer]
    done: Sequence[str]
    """The tools with effects that have succeeded in this episode."""
    done_before: Sequence[ToolCall]
    """The calls with effects that have succeeded on any thread."""


def check_promises(claims: Sequence[tuple[str, str]], message: str, deeds: Deeds) -> list[Verdict]:
    message = clip(message, 600)  # it is read for every claim
    problems = (_problem(kind, sentence, message, deeds) for kind, sentence in dict.fromkeys(claims))
    return [Verdict(rule="promise", text="Claim only what was done", problem=problem) for problem in problems]


def _problem(kind: str, sentence: str, message: str, deeds: Deeds) -> str | None:
    """Why a claim is false, if it is. If an earlier call may have done it, the model is not told to do it again."""
    earlier = [call for call in deeds.done_before if _may_do(call.name, kind)]
    if kind == "reminds":
        if _has_timer(sentence, message, deeds) or (
            earlier and speaks_of_the_past(sentence, message) and not is_future(sentence)
        ):
            return None
        return "it promises a reminder, and no timer is set for that. Set one, or say that you have not"
    said = set(terms(sentence))
    is_recalled = not may_ask_for_a_deed(message) and any(
        said & set(terms(str(call))) - set(terms(call.name)) for call in earlier
    )
    if (
        any(_may_do(tool, kind) for tool in deeds.done)
        or (earlier and speaks_of_the_past(sentence, message))
        or is_recalled
    ):
        return None
    remedy = "Say when it was, or that it was not done now" if earlier else "Do it, or say that you have not"
    return f"it says that something was {kind}, and no tool call did that{' in this turn' * bool(earlier)}. {remedy}"


def _may_do(tool: str, kind: str) -> bool:
    return tool in _DOES[kind] or tool not in _OUR_TOOLS


def _has_timer(sentence: str, message: str, deeds: Deeds) -> bool:
    days = weekdays_named(sentence, deeds.now)
    on_the_day = [
        timer for timer in deeds.timers if timer.due and (not days or timer.repeats or timer.due.weekday() in days)
    ]
    if on_the_day and not _DOES["reminds"].isdisjoint(deeds.done):
        return True
    about = set(terms(f"{sentence} {message}")) - set(terms(" ".join(WEEKDAYS)))
    if any((days and not timer.repeats) or about & set(terms(timer.text)) for timer in on_the_day):
        return True
    return any(tool not in _OUR_TOOLS for tool in deeds.done)  # an app's own calendar
