"""Changes a fact from the console, and describes the result.

A change with a date may leave the current value as it is.
"""

from datetime import datetime

from wakeful.app.mind import Mind
from wakeful.app.service.console.filters import day
from wakeful.app.service.routes.facts import FactChange, Topic
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.facts import Fact, value_key

_TO_REPLACE = "To change it from now on, leave the date empty."


def correct(change: FactChange, mind: Mind) -> tuple[bool, str]:
    """Apply the change. Returns whether it now holds as asked, and a sentence that gives the current value."""
    wanted, before = value_key(str(change.value)), mind.facts.history(change.subject, change.attribute)
    if change.change == "end" and not any(change.value is None or value_key(f.value) == wanted for f in before):
        raise InvalidInput(f"“{change.value}” has never been its value, so nothing was changed.")
    current = change.apply(mind.facts)
    history, now = mind.facts.history(change.subject, change.attribute), mind.runtime.now(mind.user)
    if change.change == "end":
        return _after_ending([fact for fact in current if change.value is None or value_key(fact.value) == wanted])
    known = {source for fact in before for source in fact.sources}
    stated = next((fact for fact in history if set(fact.sources) - known), None)
    if stated and not stated.holds(now):
        return False, _why_not(stated, _listed(current), now)
    replaced = [fact for fact in before if fact.holds(now) and fact.id not in {each.id for each in current}]
    return True, f"It is now {_listed(current)}{f', in place of {_listed(replaced)}' * bool(replaced)}."


def undo(topic: Topic, mind: Mind) -> str:
    """Undo the last change. The returned sentence names the removed value, so that the user can enter it again."""
    before = mind.facts.history(topic.subject, topic.attribute)
    current = mind.facts.undo(topic.subject, topic.attribute)
    left = {fact.id for fact in mind.facts.history(topic.subject, topic.attribute)}
    gone = [fact for fact in before if fact.id not in left]
    return f"{_listed(gone) if gone else 'Its end'} is undone. It is now {_listed(current)}."


def _listed(facts: list[Fact]) -> str:
    return " and ".join(f"“{fact.value}”" for fact in facts) or "unknown"


def _after_ending(still_holding: list[Fact]) -> tuple[bool, str]:
    for fact in still_holding:
        if fact.until:
            return False, f"“{fact.value}” holds until {day(fact.until)}."
        return False, f"“{fact.value}” still holds, since it began after that date, on {day(fact.since)}. {_TO_REPLACE}"
    return True, "That no longer holds."


def _why_not(stated: Fact, holding: str, now: datetime) -> str:
    if stated.disputed:
        reason = f"“{stated.value}” is marked as disputed, because another value has the same date"
    elif stated.until and stated.until <= now:
        reason = f"“{stated.value}” is stored for {day(stated.since)} to {day(stated.until)}, when a later change came"
    else:
        return f"It will be “{stated.value}” from {day(stated.since)}. Until then it is {holding}."
    return f"It is still {holding}: {reason}. {_TO_REPLACE}"
