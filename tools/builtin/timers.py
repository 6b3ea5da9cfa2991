"""The built-in tools that set and cancel timers."""

from pydantic import Field

from wakeful.cognition.language.times import read_when
from wakeful.cognition.rules.verdicts import is_forbidden
from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.frozen import Frozen
from wakeful.tools.base import Situation, ToolFailure, builtin
from wakeful.tools.builtin.proposals import propose, unbacked


class NewTimer(Frozen):
    text: str
    when: str = Field(description='"in 2 hours", "Friday 9am", "every day at 17:30", ISO or cron.')
    unless: str | None = Field(None, description="Fire only if no event says this.")


@builtin(NewTimer, bookkeeping=True, once=True)
def set_timer(arguments: NewTimer, situation: Situation) -> ToolResult:
    """Remind the user later."""
    stores = situation.stores
    if is_forbidden(arguments.text, situation.trace.rules):
        raise ToolFailure("A rule forbids that text. Word the reminder without it.")
    schedule = read_when(arguments.when, stores.scope.now())
    due = schedule.first(stores.scope.now())
    if unbacked([arguments.text], situation):
        when = arguments.when if schedule.cron or schedule.every else due.isoformat()
        return propose("set_timer", arguments.model_copy(update={"when": when}), "timer", situation)
    thread = "main" if situation.goal or situation.message.trust != "user" else situation.trace.thread
    timer = stores.timers.add(
        arguments.text, schedule, unless=arguments.unless, thread=thread, trust="agent", sources=[situation.message.id]
    )
    return ToolResult(text=f"Timer {timer.id} is set. {timer}")


class Identified(Frozen):
    id: str


@builtin(Identified, bookkeeping=True)
def cancel_timer(arguments: Identified, situation: Situation) -> ToolResult:
    """Cancel a timer. A wrong id lists them."""
    timers = situation.stores.timers.read()
    if not (found := [timer for timer in timers if timer.id == arguments.id]):
        raise ToolFailure("\n".join(["There is no such timer. The timers:", *(f"{t.id}: {t}" for t in timers[:30])]))
    if unbacked(["cancel"], situation):
        return propose("cancel_timer", arguments, "cancellation", situation)
    return ToolResult(text=f"Cancelled. {situation.stores.timers.cancel(found[0].id)}")
