"""The specialists that bid from what is going on: events, goals, timers, alarms and idle associations."""

import re
from collections.abc import Iterator
from datetime import timedelta

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.attention.self_state import CONFUSED, LOW_BUDGET
from wakeful.cognition.language.words import terms
from wakeful.cognition.types.goals import told
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.records import URGENT
from wakeful.graphs import background
from wakeful.graphs.specialists.view import View

MOST_EVENTS = 40
FEW = 4
_ABOUT_TIMERS = re.compile(r"\b(?:remind\w*|timers?|alarms?|snooze|cancel|schedule\w*|coming up|due)\b", re.IGNORECASE)
_ABOUT_GOALS = re.compile(r"\b(?:goals?|working on|progress|tasks?|projects?)\b", re.IGNORECASE)


def observer(view: View) -> Iterator[Bid]:
    """Events. An episode that is about something else hears only the urgent ones, on any pass."""
    everything = view.errand == background.EVENTS and view.first_pass
    waiting = view.stores.events.waiting(1000, 0 if everything else URGENT)
    distinct = {record.text: (record, urgency) for record, urgency in reversed(waiting)}
    ranked = sorted(distinct.values(), key=lambda event: (event[1], event[0].time), reverse=True)
    for record, urgency in ranked[:MOST_EVENTS]:
        yield Bid(
            kind="event",
            text=clip(record.text, 200),
            salience=0.5 if record.trust == "untrusted" else 0.8,  # so that a daily failure ignites every day
            urgency=urgency,
            trust=record.trust,
            time=record.time,
            speaker=record.speaker,
            sources=(record.id,),
            background=urgency < URGENT,
        )
    if everything and len(waiting) > FEW:
        yield Bid(
            kind="summary", text=f"{view.stores.events.count():,} events came. Search memory for the rest.", salience=1
        )


def goals(view: View) -> Iterator[Bid]:
    """The goal in hand, or those that the user asks about."""
    if not view.first_pass or (view.errand and not view.goal):
        return
    stores, asked = view.stores, set(terms(view.cue))
    for goal in [stores.goals.get(view.goal)] if view.goal else stores.goals.open()[:10]:
        own = set(terms(goal.text))
        if view.goal or _ABOUT_GOALS.search(view.cue) or len(own & asked) * 2 > len(own):
            marked = stores.state.is_marked(f"untrusted-goal:{goal.id}")
            text = told(goal, stores.goals.tasks(goal.id))
            if marked and not view.goal:  # its notes rest on outside text, which is no reason to taint a chat
                text, marked = f"Goal {goal.id}: {goal.text}", False
            if goal.status == "blocked":
                text += " (blocked: it needs the user)"
            yield Bid(
                kind="goal",
                text=clip(text, 500),
                salience=1 if view.goal else 0.7,
                trust="untrusted" if marked else "agent",
            )


def timekeeper(view: View) -> Iterator[Bid]:
    """The timers that the message is about, and those that are due within the hour."""
    if not view.first_pass:
        return
    asked, soon = set(terms(view.cue)), view.now + timedelta(hours=1)
    chosen = [
        timer
        for timer in view.stores.timers.read()
        if _ABOUT_TIMERS.search(view.message.text[:2000])
        or asked & set(terms(timer.text))
        or (timer.due and timer.due <= soon)
    ]
    if chosen:
        yield Bid(
            kind="timers", text="Timers: " + "; ".join(f"{t.id} {clip(str(t), 60)}" for t in chosen[:10]), salience=0.9
        )


def introspector(view: View) -> Iterator[Bid]:
    """Alarms about the mind's own state."""
    if view.first_pass and view.self_state.budget_left <= LOW_BUDGET:
        yield Bid(kind="alarm", text="Today's token budget is nearly spent. Be brief.", urgency=0.5, background=True)
    if view.first_pass and view.self_state.confusion > CONFUSED:
        yield Bid(kind="alarm", text="Too much does not add up. Ask the user before you act.", urgency=0.8)


def wanderer(view: View) -> Iterator[Bid]:
    """With nobody waiting, one memory that the best memory brings to mind, and the cue itself did not."""
    if not (view.errand and view.first_pass and (recalled := view.recalled)):
        return
    near = {hit.id for hit in recalled}
    further = (hit for hit in view.recall(recalled[0].excerpt, 20) if hit.id not in near and hit.trust != "untrusted")
    if hit := next(further, None):
        yield Bid(
            kind="memory",
            text=hit.excerpt,
            salience=0.4,
            trust=hit.trust,
            time=hit.time,
            speaker=hit.speaker,
            sources=(hit.id,),
            background=True,
        )
