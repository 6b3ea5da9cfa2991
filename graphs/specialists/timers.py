"""The specialist that bids timers."""

from collections.abc import Iterator
from datetime import timedelta

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.language.cues import asks_anything
from wakeful.cognition.language.topics import asks_for_the_list, is_about_timers
from wakeful.cognition.language.words import terms
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.timers import Timer
from wakeful.graphs.specialists.view import View


def timekeeper(view: View) -> Iterator[Bid]:
    """The timers that the message is about, and those that are due within the hour."""
    if not view.first_pass:
        return
    asked, soon = set(terms(view.cue)), view.now + timedelta(hours=1)
    about_timers = is_about_timers(view.message.text[:2000])

    def shown(timer: Timer) -> Timer:
        """Words from outside text would taint the turn, so they are shown only to a question about timers."""
        return timer if about_timers and asks_anything(view.message.text) else timer.without_outside_text

    chosen = [
        shown(timer)
        for timer in view.stores.timers.read()
        if about_timers or asked & set(terms(timer.text)) or (timer.due and timer.due <= soon)
    ][:10]
    if asks_for_the_list(view.message.text[:2000]) and not chosen:
        yield Bid(kind="timers", text="No timer is set.", salience=0.9)
    if chosen:
        text = "Timers: " + "; ".join(f"{timer.id} {clip(str(timer), 60)}" for timer in chosen)
        is_untrusted = any(timer != timer.without_outside_text for timer in chosen)
        yield Bid(kind="timers", text=text, salience=0.9, trust="untrusted" if is_untrusted else "agent")
