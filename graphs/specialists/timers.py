"""The specialist that bids timers."""

from collections.abc import Iterator
from datetime import timedelta

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.language.topics import is_about_timers
from wakeful.cognition.language.words import terms
from wakeful.cognition.types.limits import clip
from wakeful.graphs.specialists.view import View


def timekeeper(view: View) -> Iterator[Bid]:
    """The timers that the message is about, and those that are due within the hour."""
    if not view.first_pass:
        return
    asked, soon = set(terms(view.cue)), view.now + timedelta(hours=1)
    chosen = [
        timer
        for timer in view.stores.timers.read()
        if is_about_timers(view.message.text[:2000])
        or asked & set(terms(timer.text))
        or (timer.due and timer.due <= soon)
    ]
    if chosen:
        yield Bid(
            kind="timers", text="Timers: " + "; ".join(f"{t.id} {clip(str(t), 60)}" for t in chosen[:10]), salience=0.9
        )
