"""How the offline responder sets, lists, snoozes and cancels reminders."""

from collections.abc import Sequence

from wakeful.cognition.language.reminder_requests import NO_TEXT, NONE_SET, ReminderRequest
from wakeful.cognition.language.reminders import read_reminder_request
from wakeful.cognition.language.words import terms
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.timers import Timer
from wakeful.memory.home import Stores
from wakeful.memory.stores.outbox import Outbox
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.timers import TimerBook

NEEDS_A_MODEL = (
    f"{NONE_SET} That is a job, and a job needs a language model to do the work each time. Run `wakeful init` to "
    'choose one. Without one I can only repeat your own words: "remind me every morning to look at my calendar".'
)
HOW_TO_ASK = f'{NONE_SET} If you want one, write it like "remind me tomorrow at 9am to call Bo".'
_MOST_QUESTIONS = 4


def reminder_request_in(message: Record, stores: Stores) -> ReminderRequest | None:
    """What the message asks about reminders, by itself or as the answer to a question about a reminder's time."""
    request = read_reminder_request(message.text)
    if request and request.kind != "change" and request.text != NO_TEXT:
        return request
    *earlier, _ = stores.memory.history(message.thread or "main", 2 * _MOST_QUESTIONS + 1) or [message]
    said = [message.text]
    while earlier[1:] and earlier.pop().text.startswith(NONE_SET) and earlier[-1].trust == "user":
        asked = read_reminder_request(text := earlier.pop().text)
        if asked and asked.kind in ("set", "snooze"):
            for answer in said:
                asked = asked and asked.answered(answer)
            return asked or request
        said.insert(0, text)
    return request


def handle_reminder_request(request: ReminderRequest, message: Record, stores: Stores) -> str:
    """Do what the user asked about reminders, and return the reply."""
    if request.kind == "list":
        return _listing(stores.timers.read())
    if request.kind in ("job", "unknown"):
        return NEEDS_A_MODEL if request.kind == "job" else HOW_TO_ASK
    if request.kind == "change":
        return f"I changed nothing. Cancel the reminder, and set a new one.\n{_listing(stores.timers.read())}"
    if request.kind == "cancel":
        return _cancel(request, stores.timers, stores.outbox)
    if request.kind != "snooze":
        return _set(request.text, request, message, stores)
    last = stores.outbox.last_reminder()
    return _set(last.text, request, message, stores) if last else "There is no reminder to snooze."


def _listing(timers: Sequence[Timer]) -> str:
    return "\n".join(f"{timer.id} {timer}" for timer in timers) or "You have no reminders."


def _cancel(request: ReminderRequest, book: TimerBook, outbox: Outbox) -> str:
    timers, wanted = book.read(), set(terms(request.text))
    if request.names_all and timers:
        return "\n".join(f"Cancelled. {book.cancel(timer.id)}" for timer in timers)
    if request.names_the_last and (last := outbox.last_reminder()):
        wanted = {last.id.partition("@")[0]}
    matching = [timer for timer in timers if wanted <= {timer.id, *terms(timer.text)}]
    if len(matching) == 1:
        return f"Cancelled. {book.cancel(matching[0].id)}"
    reason = "several reminders match" if matching else "no reminder matches"
    return f"I cancelled nothing, because {reason}.\n{_listing(timers)}"


def _set(text: str, request: ReminderRequest, message: Record, stores: Stores) -> str:
    try:
        schedule = request.schedule(stores.scope.now())
        timer = _set_before(message, stores.timers.read(), stores.records) or stores.timers.add(
            text, schedule, unless=request.unless, thread=message.thread or "main", sources=[message.id]
        )
    except InvalidInput as error:
        return f"{NONE_SET} {error}"
    return timer.confirmation


def _set_before(message: Record, timers: Sequence[Timer], records: Records) -> Timer | None:
    """The timer that this message has already set, if the turn is being finished after a crash."""
    return next((timer for timer in timers if message.id in records.sources_of("timer", timer.id)), None)
