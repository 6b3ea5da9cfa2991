"""The built-in tools that set, list, change and cancel reminders and jobs."""

from datetime import datetime
from typing import Literal, TypeVar

from pydantic import Field

from wakeful.cognition.language.reminders import asks_for_a_reminder
from wakeful.cognition.language.times import read_when
from wakeful.cognition.rules.fences import fence
from wakeful.cognition.rules.verdicts import is_forbidden
from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.schedules import Schedule
from wakeful.cognition.types.timers import Timer
from wakeful.cognition.types.trust import Trust
from wakeful.tools.base import Situation, ToolFailure, builtin
from wakeful.tools.builtin.proposals import backed, propose

_UNATTENDED = "background work may not set or change a job by itself"


class NewTimer(Frozen):
    text: str
    when: str = Field(description='First time: ISO, or "in 2 hours".')
    rrule: str | None = Field(None, description="To repeat, by RFC 5545: FREQ=WEEKLY;BYDAY=MO")
    run: bool = Field(False, description="A job: you carry out the text then.")
    unless: str | None = Field(None, description="Fire only if no event says this.")


class TimerChange(Frozen):
    id: str
    text: str | None = None
    when: str | None = None
    rrule: str | None = None
    action: Literal["pause", "resume", "run_now"] | None = None


Timed = TypeVar("Timed", NewTimer, TimerChange)


def schedule_of(when: str | None, rrule: str | None, now: datetime) -> Schedule:
    """From a model's arguments. Its rule takes the place of any repetition in its words."""
    read = read_when(when, now) if when else Schedule()
    return Schedule(at=read.at or (read.first(now) if when else None), rrule=rrule) if rrule else read


def _timer_is_backed(arguments: NewTimer, situation: Situation) -> bool:
    """A plain reminder may take its time and words from outside text, if the user has asked for one."""
    if arguments.run:
        return _may_instruct(situation)
    if backed(filter(None, [arguments.text, arguments.unless]), situation):
        return True
    before = situation.stores.memory.history(situation.trace.thread, 2)[:-1]
    asked = asks_for_a_reminder(situation.message.text, *(record.text for record in before))
    return asked and not (situation.background or arguments.unless)


def _may_instruct(situation: Situation) -> bool:
    """Even in the user's own words, outside text could make a job of what they asked for once. And jobs breed none."""
    return situation.approved or not (situation.tainted or situation.background)


@builtin(NewTimer, _timer_is_backed, bookkeeping=True, once=True)
def set_timer(arguments: NewTimer, situation: Situation) -> ToolResult:
    """Remind the user later, or set a job."""
    _check_text(arguments.text, situation)
    now = situation.stores.scope.now()
    schedule = schedule_of(arguments.when, arguments.rrule, now)
    schedule.first(now)  # so that a bad time is not proposed
    if not _timer_is_backed(arguments, situation):
        what, reason = ("job", _UNATTENDED * situation.background) if arguments.run else ("timer", "")
        return propose("set_timer", _pinned(arguments, schedule), what, situation, reason)
    trust: Trust = "agent" if backed([arguments.text], situation) else "untrusted"
    timer = situation.stores.timers.add(
        arguments.text,
        schedule,
        unless=arguments.unless,
        run=arguments.run,
        thread=_thread(situation),
        trust=trust,
        sources=[situation.message.id],
    )
    if trust == "untrusted":
        situation.log.warn(f"Reminder {timer.id} may rest on outside text, so check it. {timer}")
    return ToolResult(text=fence(timer.confirmation, trust), trust=trust, must_be_read=bool(timer.warnings))


def _change_is_backed(arguments: TimerChange, situation: Situation) -> bool:
    timer = situation.stores.timers.find(arguments.id)
    return _may_instruct(situation) if timer and timer.run else not situation.needs_backing


@builtin(TimerChange, _change_is_backed, bookkeeping=True, once=True)
def change_timer(arguments: TimerChange, situation: Situation) -> ToolResult:
    """Edit a timer. Give only what changes."""
    stores, timer = situation.stores, _named(arguments.id, situation)
    text, action = arguments.text or None, arguments.action
    is_moved = arguments.when or arguments.rrule
    if not (text or is_moved or action):
        raise ToolFailure("Give a new text, time or rule, or an action.")
    _check_text(text or "", situation)
    schedule = schedule_of(arguments.when, arguments.rrule, stores.scope.now()) if is_moved else None
    if not _change_is_backed(arguments, situation):
        reason = _UNATTENDED * (situation.background and timer.run)
        return propose("change_timer", _pinned(arguments, schedule), "change", situation, reason)
    book = stores.timers
    with stores.transaction():
        timer = book.edit(timer.id, text, schedule, trust="agent", sources=[situation.message.id])
        if action:
            timer = {"pause": book.pause, "resume": book.resume, "run_now": book.run_now}[action](timer.id)
    done = "It fires now, and comes as a notice." if action == "run_now" else "Changed."
    return ToolResult(text=f"{done} {timer.without_outside_text}")


class Nothing(Frozen):
    pass


@builtin(Nothing, read_only=True)
def list_timers(arguments: Nothing, situation: Situation) -> ToolResult:
    """List reminders and jobs."""
    return ToolResult(text=_listing(situation))


class Identified(Frozen):
    id: str


def _cancellation_is_backed(arguments: Identified, situation: Situation) -> bool:
    return backed(["cancel"], situation)


@builtin(Identified, _cancellation_is_backed, bookkeeping=True)
def cancel_timer(arguments: Identified, situation: Situation) -> ToolResult:
    """Cancel a timer."""
    timer = _named(arguments.id, situation)
    if not _cancellation_is_backed(arguments, situation):
        return propose("cancel_timer", arguments, "cancellation", situation)
    return ToolResult(text=f"Cancelled. {situation.stores.timers.cancel(timer.id).without_outside_text}")


def _named(id_: str, situation: Situation) -> Timer:
    if timer := situation.stores.timers.find(id_):
        return timer
    raise ToolFailure(f"There is no such timer. The timers:\n{_listing(situation)}")


def _listing(situation: Situation) -> str:
    lines = (timer.without_outside_text.line(100) for timer in situation.stores.timers.read())
    return "\n".join(lines) or "No timer is set."


def _check_text(text: str, situation: Situation) -> None:
    if is_forbidden(text, situation.trace.rules):
        raise ToolFailure("A rule forbids that text. Word the reminder without it.")


def _pinned(arguments: Timed, schedule: Schedule | None) -> Timed:
    """A proposal may be approved tomorrow, when "in 2 hours" would mean another time."""
    if not (schedule and schedule.at) or (schedule.describe() and not arguments.rrule):
        return arguments
    return arguments.model_copy(update={"when": schedule.at.isoformat()})


def _thread(situation: Situation) -> str:
    """A background episode's thread is one that the user never sees."""
    return situation.trace.thread if situation.message.trust == "user" else "main"
