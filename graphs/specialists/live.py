"""Specialists that bid what is in the user's calendars and mailboxes, when the message asks for it."""

from collections.abc import Iterator

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.language.coming_dates import read_coming
from wakeful.cognition.language.sensor_questions import (
    asks_for_a_briefing,
    asks_for_mail,
    calendar_spans,
    job_spans,
    sought_booking,
)
from wakeful.cognition.language.words import QUESTION_MARKS, terms
from wakeful.graphs.specialists.view import View
from wakeful.tools.sensors.listings import Listing, list_events, list_mail, list_occurrences

SHARE = 0.45
"""Of the workspace's tokens, so that a briefing has room for both."""
NEXT_TIMES = 3


def secretary(view: View) -> Iterator[Bid]:
    """The events of the days that the message asks about, or the next times of the event that it names."""
    if not (view.first_pass and (calendars := view.sensors.calendars)) or view.trigger.kind == "event":
        return
    message, stores, zone = view.message.text, view.stores, view.stores.scope.zone
    is_an_answer = view.last_exchange()[1].rstrip().endswith(QUESTION_MARKS)
    spans = calendar_spans(message, view.now, follows_a_question=is_an_answer)
    if spans := spans or (job_spans(message, view.now) if view.trigger.kind == "job" else []):
        yield _bid(list_events(spans, calendars, stores, int(view.room() * SHARE)))
    elif sought := sought_booking(message):
        now, titles = view.now, [calendar.title for calendar in calendars]
        coming = stores.appointments.occurrences(titles, lambda slot: slot.instants(zone)[1] >= now)
        named = {title for title in {each.title for each in coming} if sought <= set(terms(title))}
        if found := [each for each in coming if each.title in named][:NEXT_TIMES]:
            yield _bid(list_occurrences("Next in the calendar:", found, calendars, stores, int(view.room() * SHARE)))


def postman(view: View) -> Iterator[Bid]:
    """The mail of the days that the message asks about, or else the new mail."""
    if not (view.first_pass and (mailboxes := view.sensors.mailboxes)) or view.trigger.kind == "event":
        return
    message = view.message.text[:2000]
    if (is_asked := asks_for_mail(message)) or asks_for_a_briefing(message):
        spans = read_coming(message, view.now, is_past=True)[0] if is_asked else []
        past = [span for span in spans if span.start <= view.now]
        yield _bid(list_mail(past, mailboxes, view.stores, int(view.room() * SHARE)))


def _bid(listing: Listing) -> Bid:
    return Bid(kind="listing", text=listing.text, salience=1, urgency=0.1, trust=listing.trust, sources=listing.sources)
