"""The specialist that bids timers."""

import re
from collections.abc import Iterator
from datetime import timedelta

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.language.words import terms
from wakeful.cognition.types.limits import clip
from wakeful.graphs.specialists.view import View

_ABOUT_TIMERS = re.compile(r"\b(?:remind\w*|timers?|alarms?|snooze|cancel|schedule\w*|coming up|due)\b", re.IGNORECASE)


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
