"""How the offline responder sets, lists, snoozes and cancels reminders."""

from wakeful.cognition.errors import InvalidInput
from wakeful.cognition.moments import read_schedule
from wakeful.cognition.records import Record
from wakeful.cognition.reminders import Wish
from wakeful.cognition.words import terms
from wakeful.memory.home import Stores


def grant(wish: Wish, message: Record, stores: Stores) -> str:
    """Do what is wished, and say what came of it."""
    timers = stores.timers.read()
    listing = "\n".join(f"{timer.id} {timer}" for timer in timers) or "You have no reminders."
    if wish.kind == "list":
        return listing
    if wish.kind == "cancel":
        wanted = set(terms(wish.text))
        if wish.text.lower() in ("that", "this") and (last := stores.outbox.last_reminder()):
            wanted = {last.id.partition("@")[0]}
        matching = [timer for timer in timers if wanted <= {timer.id, *terms(timer.text)}]
        if wish.text.lower() in ("all", "all my") and timers:
            return "\n".join(f"Cancelled. {stores.timers.cancel(timer.id)}" for timer in timers)
        if len(matching) == 1:
            return f"Cancelled. {stores.timers.cancel(matching[0].id)}"
        reason = "several reminders match" if matching else "no reminder matches"
        return f"I cancelled nothing, because {reason}.\n{listing}"
    text = wish.text
    if wish.kind == "snooze":
        if not (last := stores.outbox.last_reminder()):
            return "There is no reminder to snooze."
        text = last.text
    # A turn that is finished after a crash finds the timer that it had set.
    made = [timer for timer in timers if message.id in stores.records.sources("timer", [timer.id])[timer.id]]
    try:
        if not wish.when:
            raise InvalidInput('Say when, such as "in 2 hours" or "tomorrow at 9am".')
        schedule = read_schedule(wish.when, stores.scope.now())
        timer = (
            made[0]
            if made
            else stores.timers.add(
                text, schedule, unless=wish.unless, thread=message.thread or "main", sources=[message.id]
            )
        )
    except InvalidInput as error:
        return f"I set no reminder. {error}"
    return f"Reminder {timer.id} is set. {timer}"
