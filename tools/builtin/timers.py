"""The built-in tools that set, change and cancel reminders and jobs."""

from datetime import datetime
from typing import Literal, Self

from pydantic import Field, model_validator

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
from wakeful.tools.builtin.lists import timer_lines
from wakeful.tools.builtin.proposals import backed, propose

_UNATTENDED = "background work may not set or change a job by itself"


class WantedTimer(Frozen):
    text: str | None = None
    when: str | None = Field(None, description='First time: ISO, or "in 2 hours".')
    rrule: str | None = Field(None, description="To repeat: FREQ=WEEKLY;BYDAY=MO")
    run: bool = Field(False, description="A job: you carry out the text then.")
    unless: str | None = Field(None, description="Fire only if no event says this.")
    id: str | None = None
    action: Literal["pause", "resume", "run_now"] | None = None

    @model_validator(mode="after")
    def _is_new_or_a_change(self) -> Self:
        if self.id and not (self.text or self.when or self.rrule or self.action):
            raise ValueError("give a new text, time or rule, or an action")
        if not self.id and (self.action or not (self.text and self.when)):
            raise ValueError("a new timer needs text and when, and a change or an action needs the timer's id")
        return self


def schedule_of(when: str | None, rrule: str | None, now: datetime) -> Schedule:
    """The schedule that a model's arguments give. `rrule` overrides any repetition in `when`."""
    read = read_when(when, now) if when else Schedule()
    return Schedule(at=read.at or (read.first(now) if when else None), rrule=rrule) if rrule else read


def _timer_is_backed(arguments: WantedTimer, situation: Situation) -> bool:
    """A plain reminder may take its time and words from outside text, if the user has asked for one."""
    if arguments.id:
        timer = situation.stores.timers.find(arguments.id)
        return _may_instruct(situation) if timer and timer.run else not situation.needs_backing
    if arguments.run:
        return _may_instruct(situation)
    if backed(filter(None, [arguments.text, arguments.unless]), situation):
        return True
    before = situation.stores.memory.history(situation.trace.thread, 2)[:-1]
    asked = asks_for_a_reminder(situation.message.text, *(record.text for record in before))
    return asked and not (situation.background or arguments.unless)


def _may_instruct(situation: Situation) -> bool:
    """Whether a job may be set or changed. A tainted or background episode needs approval for that.

    Outside text could turn a one-off request into a job, and a job must not create more jobs.
    """
    return situation.approved or not (situation.tainted or situation.background)


@builtin(WantedTimer, _timer_is_backed, bookkeeping=True, once=True)
def set_timer(arguments: WantedTimer, situation: Situation) -> ToolResult:
    """Remind the user later, or set a job. To edit one, give its id and what changes."""
    if is_forbidden(arguments.text or "", situation.trace.rules):
        raise ToolFailure("A rule forbids that text. Word the reminder without it.")
    return (
        _change(_named(arguments.id, situation), arguments, situation) if arguments.id else _add(arguments, situation)
    )


def _add(arguments: WantedTimer, situation: Situation) -> ToolResult:
    text, now = arguments.text or "", situation.stores.scope.now()
    schedule = schedule_of(arguments.when, arguments.rrule, now)
    schedule.first(now)  # so that a bad time is not proposed
    if not _timer_is_backed(arguments, situation):
        what, reason = ("job", _UNATTENDED * situation.background) if arguments.run else ("timer", "")
        return propose("set_timer", _pinned(arguments, schedule), what, situation, reason)
    trust: Trust = "agent" if backed([text], situation) else "untrusted"
    timer = situation.stores.timers.add(
        text,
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


def _change(timer: Timer, arguments: WantedTimer, situation: Situation) -> ToolResult:
    stores, text, action = situation.stores, arguments.text or None, arguments.action
    if (arguments.run and not timer.run) or (arguments.unless and arguments.unless != timer.unless):
        raise ToolFailure("To change run or unless, cancel the timer and set a new one.")
    is_moved = arguments.when or arguments.rrule
    schedule = schedule_of(arguments.when, arguments.rrule, stores.scope.now()) if is_moved else None
    if not _timer_is_backed(arguments, situation):
        reason = _UNATTENDED * (situation.background and timer.run)
        return propose("set_timer", _pinned(arguments, schedule), "change", situation, reason)
    book = stores.timers
    with stores.transaction():
        timer = book.edit(timer.id, text, schedule, trust="agent", sources=[situation.message.id])
        if action:
            timer = {"pause": book.pause, "resume": book.resume, "run_now": book.run_now}[action](timer.id)
    done = "It fires now, and comes as a notice." if action == "run_now" else "Changed."
    return ToolResult(text=f"{done} {timer.without_outside_text}")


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
    raise ToolFailure(f"There is no such timer, and a new one takes no id. The timers:\n{timer_lines(situation)}")


def _pinned(arguments: WantedTimer, schedule: Schedule | None) -> WantedTimer:
    """The arguments with an absolute time, since "in 2 hours" means another time when it is approved tomorrow."""
    if not (schedule and schedule.at) or (schedule.describe() and not arguments.rrule):
        return arguments
    return arguments.model_copy(update={"when": schedule.at.isoformat()})


def _thread(situation: Situation) -> str:
    """The thread for the notice. The user never sees a background episode's thread, so that gives "main"."""
    return situation.trace.thread if situation.message.trust == "user" else "main"
