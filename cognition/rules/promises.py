"""Checks what a draft says that it has done, or will do, against what the stores show."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from wakeful.cognition.language.dates import WEEKDAYS, weekdays_named
from wakeful.cognition.language.promises import asks_what_was_done
from wakeful.cognition.language.words import terms
from wakeful.cognition.rules.verdicts import Verdict
from wakeful.cognition.types.timers import Timer

_DOES = {"saved": {"write_note"}, "cancelled": {"cancel_timer"}, "scheduled": {"set_timer"}, "sent": set()}
_OUR_TOOLS = {tool for tools in _DOES.values() for tool in tools}
"""What any other tool does is unknown, so it may have done what is claimed."""


@dataclass(frozen=True)
class Deeds:
    """What has really been done, according to the journal and the timers."""

    now: datetime
    timers: Sequence[Timer]
    done: Sequence[str]
    """The tools with effects that have succeeded in this episode."""
    done_before: Sequence[str]


def check_promises(claims: Sequence[tuple[str, str]], message: str, deeds: Deeds) -> list[Verdict]:
    verdicts = []
    for kind, sentence in claims:
        if kind == "reminds":
            kept = _has_timer(sentence, message, deeds)
            problem = "it promises a reminder, and no timer is set for that. Set one, or say that you have not"
        else:
            tools = [*deeds.done, *(deeds.done_before if asks_what_was_done(message) else ())]
            kept = any(tool in _DOES[kind] or tool not in _OUR_TOOLS for tool in tools)
            problem = f"it says that something was {kind}, and no tool call did that. Do it, or say that you have not"
        verdicts.append(Verdict(rule="promise", text="Claim only what was done", problem=None if kept else problem))
    return verdicts


def _has_timer(sentence: str, message: str, deeds: Deeds) -> bool:
    days = weekdays_named(sentence, deeds.now)
    on_the_day = [
        timer for timer in deeds.timers if timer.due and (not days or timer.cron or timer.due.weekday() in days)
    ]
    if "set_timer" in deeds.done and on_the_day:
        return True
    about = set(terms(f"{sentence} {message[:2000]}")) - set(terms(" ".join(WEEKDAYS)))
    if any((days and not (timer.cron or timer.every)) or about & set(terms(timer.text)) for timer in on_the_day):
        return True
    return any(tool not in _OUR_TOOLS for tool in deeds.done)  # an app's own calendar
