"""How the offline responder keeps the to-do list."""

from datetime import datetime

from wakeful.cognition.language.tasks import TaskRequest
from wakeful.cognition.language.words import flat, terms
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.records import Record
from wakeful.memory.stores.tasks import TaskBook


def handle_task_request(request: TaskRequest, message: Record, book: TaskBook, now: datetime) -> str:
    """Do what the user asked about tasks, and return the reply."""
    try:
        if request.kind == "add":
            return f"Added: {book.add(request.text, request.due, sources=[message.id]).line(now)}"
        return _listing(book, now) if request.kind == "list" else _change(request, book, now)
    except InvalidInput as error:
        return f"I left the to-do list as it was. {error}"


def _listing(book: TaskBook, now: datetime) -> str:
    return "\n".join(task.line(now) for task in book.open()) or "Your to-do list is empty."


def _change(request: TaskRequest, book: TaskBook, now: datetime) -> str:
    tasks, wanted = book.open(), set(terms(request.text)) - {"task"}
    matching = [task for task in tasks if flat(task.text) == flat(request.text)]
    matching = matching or [task for task in tasks if wanted <= {task.id, *terms(task.text)}]
    if len(matching) != 1:
        reason = "Several tasks match, so name one by its id" if matching else "No open task matches"
        raise InvalidInput(f"{reason}.\n{_listing(book, now)}")
    status = {"done": "done", "drop": "dropped"}.get(request.kind)
    changes = {"status": status} if status else {"due": book.accept_due(request.due)}
    return f"Changed: {book.change(matching[0].id, **changes).line(now)}"
