"""Specialists that bid what has just happened: the message, waiting events, and alarms about the mind itself."""

from collections.abc import Iterator

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.attention.self_state import CONFUSED, LOW_BUDGET
from wakeful.cognition.language.words import terms
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.records import URGENT
from wakeful.graphs.specialists.view import View, quoting

MOST_EVENTS = 40
FEW = 4


def perception(view: View) -> Iterator[Bid]:
    """What has just arrived."""
    if view.first_pass:
        message = view.message
        yield Bid(kind="message", text=clip(message.text, 200), salience=1, trust=message.trust)


def observer(view: View) -> Iterator[Bid]:
    """The events that wait, most urgent first."""
    waiting = view.events
    distinct = {record.text: (record, urgency) for record, urgency in reversed(waiting)}
    ranked = sorted(distinct.values(), key=lambda event: (event[1], event[0].time), reverse=True)
    for record, urgency in ranked[:MOST_EVENTS]:
        salience = 0.5 if record.trust == "untrusted" else 0.8  # so that a daily failure ignites every day
        yield quoting(record, clip(record.text, 200), salience, "event", urgency=urgency, background=urgency < URGENT)
    if view.trigger.kind == "event" and view.first_pass and len(waiting) > FEW:
        yield Bid(
            kind="summary", text=f"{view.stores.events.count():,} events came. Search memory for the rest.", salience=1
        )


def introspector(view: View) -> Iterator[Bid]:
    """Alarms about the mind's own state, and its recent thoughts on what the message is about."""
    if view.first_pass and view.self_state.budget_left <= LOW_BUDGET:
        yield Bid(kind="alarm", text="Today's token budget is nearly spent. Be brief.", urgency=0.5, background=True)
    if view.first_pass and view.self_state.confusion > CONFUSED:
        yield Bid(kind="alarm", text="Too much does not add up. Ask the user before you act.", urgency=0.8)
    for thought in view.self_state.thoughts if view.first_pass else ():
        if not set(terms(thought)).isdisjoint(terms(view.cue)):
            yield Bid(kind="summary", text=f"A recent thought of yours: {thought}", salience=0.6)
