"""The specialist that bids timers."""

from collections.abc import Iterator
from datetime import timedelta

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.language.cues import asks_anything
from wakeful.cognition.language.topics import asks_for_the_list, is_about_timers
from wakeful.cognition.language.words import terms
from wakeful.cognition.types.timers import Timer
from wakeful.graphs.specialists.view import View

MOST_SHOWN = 10


def timekeeper(view: View) -> Iterator[Bid]:
    """The timers that the message is about, and those that are due within the hour, or for a job within a day."""
    if not view.first_pass:
        return
    asked, soon = set(terms(view.cue)), view.now + timedelta(hours=24 if view.trigger.job else 1)
    about_timers = is_about_timers(view.message.text[:2000])

    def shown(timer: Timer) -> Timer:
        """A timer's untrusted text would taint the turn, so it is shown only if the user asks about timers."""
        return timer if about_timers and asks_anything(view.message.text) else timer.without_outside_text

    found = [
        shown(timer)
        for timer in view.stores.timers.read()
        if timer.id != view.trigger.job
        and (about_timers or asked & set(terms(timer.text)) or (timer.due and timer.due <= soon))
    ]
    if asks_for_the_list(view.message.text[:2000]) and not found:
        yield Bid(kind="timers", text=f"No {'other ' * bool(view.trigger.job)}timer is set.", salience=0.9)
    if chosen := found[:MOST_SHOWN]:
        more = [f"and {len(found) - MOST_SHOWN} more"] if found[MOST_SHOWN:] else []
        text = "Timers: " + "; ".join([*(timer.line(40) for timer in chosen), *more])
        is_untrusted = any(timer != timer.without_outside_text for timer in chosen)
        yield Bid(kind="timers", text=text, salience=0.9, trust="untrusted" if is_untrusted else "agent")
