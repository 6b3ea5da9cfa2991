"""The built-in tools that set and cancel timers."""

from pydantic import Field

from wakeful.cognition.language.reminders import asks_for_a_reminder
from wakeful.cognition.language.times import read_when
from wakeful.cognition.rules.fences import fence
from wakeful.cognition.rules.verdicts import is_forbidden
from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.trust import Trust
from wakeful.tools.base import Situation, ToolFailure, builtin
from wakeful.tools.builtin.proposals import backed, propose


class NewTimer(Frozen):
    text: str
    when: str = Field(description='"in 2 hours", "Friday 9am", "every day at 17:30", ISO or cron.')
    unless: str | None = Field(None, description="Fire only if no event says this.")


def _timer_is_backed(arguments: NewTimer, situation: Situation) -> bool:
    """A plain reminder may take its time and words from outside text, if the user has asked for one."""
    if backed(filter(None, [arguments.text, arguments.unless]), situation):
        return True
    before = situation.stores.memory.history(situation.trace.thread, 2)[:-1]
    asked = asks_for_a_reminder(situation.message.text, *(record.text for record in before))
    return asked and not (situation.background or arguments.unless)


@builtin(NewTimer, _timer_is_backed, bookkeeping=True, once=True)
def set_timer(arguments: NewTimer, situation: Situation) -> ToolResult:
    """Remind the user later."""
    stores = situation.stores
    if is_forbidden(arguments.text, situation.trace.rules):
        raise ToolFailure("A rule forbids that text. Word the reminder without it.")
    schedule = read_when(arguments.when, stores.scope.now())
    due = schedule.first(stores.scope.now())
    if not _timer_is_backed(arguments, situation):
        when = arguments.when if schedule.cron or schedule.every else due.isoformat()
        return propose("set_timer", arguments.model_copy(update={"when": when}), "timer", situation)
    thread = "main" if situation.goal or situation.message.trust != "user" else situation.trace.thread
    trust: Trust = "agent" if backed([arguments.text], situation) else "untrusted"
    timer = stores.timers.add(
        arguments.text, schedule, unless=arguments.unless, thread=thread, trust=trust, sources=[situation.message.id]
    )
    if trust == "untrusted":
        situation.log.warn(f"Reminder {timer.id} may rest on outside text, so check it. {timer}")
    return ToolResult(text=fence(f"Timer {timer.id} is set. {timer}", trust), trust=trust)


class Identified(Frozen):
    id: str


def _cancellation_is_backed(arguments: Identified, situation: Situation) -> bool:
    return backed(["cancel"], situation)


@builtin(Identified, _cancellation_is_backed, bookkeeping=True)
def cancel_timer(arguments: Identified, situation: Situation) -> ToolResult:
    """Cancel a timer. A wrong id lists them."""
    timers = situation.stores.timers.read()
    if not (found := [timer for timer in timers if timer.id == arguments.id]):
        listed = (f"{timer.id}: {timer.without_outside_text}" for timer in timers[:30])
        raise ToolFailure("\n".join(["There is no such timer. The timers:", *listed]))
    if not _cancellation_is_backed(arguments, situation):
        return propose("cancel_timer", arguments, "cancellation", situation)
    return ToolResult(text=f"Cancelled. {situation.stores.timers.cancel(found[0].id).without_outside_text}")
