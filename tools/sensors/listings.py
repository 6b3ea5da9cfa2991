"""Lists the calendar events or the mail of a span of time for the prompt, and says what is left out or stale."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import accumulate

from wakeful.cognition.language.dates import Span
from wakeful.cognition.language.words import plural
from wakeful.cognition.types.appointments import HORIZON, Occurrence
from wakeful.cognition.types.limits import count_tokens
from wakeful.cognition.types.records import EVENT, Record
from wakeful.cognition.types.trust import Trust
from wakeful.memory.home import Stores
from wakeful.tools.sensors.base import read_key
from wakeful.tools.sensors.calendar import skipped_key
from wakeful.tools.sensors.settings import CalendarSettings, MailboxSettings

STALE_AFTER = timedelta(hours=1)
"""How long a poll may be overdue before the model is warned."""
NEW_MAIL = timedelta(hours=24)
LINE_CHARACTERS = 140
CLOSING_TOKENS = 25


@dataclass(frozen=True)
class Listing:
    text: str
    sources: tuple[str, ...]
    """The records that it quotes."""

    @property
    def trust(self) -> Trust:
        return "untrusted" if self.sources else "agent"


def list_events(spans: Sequence[Span], calendars: Sequence[CalendarSettings], stores: Stores, tokens: int) -> Listing:
    zone, now = stores.scope.zone, stores.scope.now()
    found = stores.appointments.occurrences(
        [calendar.title for calendar in calendars],
        lambda slot: any(slot.overlaps(span.start, span.end, zone) for span in spans),
    )
    heading = [f"The calendar has {_counted(len(found), 'event')} for {_days(spans)}."]
    if any(span.start < now - HORIZON or span.end > now + HORIZON for span in spans):
        heading.append(f"Recurring events are known only within {HORIZON.days} days of today.")
    return list_occurrences(" ".join(heading), found, calendars, stores, tokens)


def list_occurrences(
    heading: str, found: Sequence[Occurrence], calendars: Sequence[CalendarSettings], stores: Stores, tokens: int
) -> Listing:
    warnings = _staleness(calendars, stores)
    if skipped := sum(stores.state.bookmark(skipped_key(calendar.title)) for calendar in calendars):
        warnings.append(f"{_counted(skipped, 'event')} in the calendar could not be read, and may fall in this time.")
    lines = [(each.record, f"{each.slot.describe(stores.scope.zone)}: {_short(each.title)}") for each in found]
    return _fitted([heading, *warnings], lines, "read_calendar lists a shorter span", tokens)


def list_mail(spans: Sequence[Span], mailboxes: Sequence[MailboxSettings], stores: Stores, tokens: int) -> Listing:
    """With no spans, the new mail. Newsletters come last."""
    if spans:
        found = [mail for span in spans for mail in stores.lookup.mail_between(span.start, span.end)]
    else:
        found = stores.lookup.mail_since(stores.scope.now() - NEW_MAIL)
    found.sort(key=lambda mail: (mail.source.startswith(EVENT), mail.time), reverse=True)
    heading = f"The mailbox has {_counted(len(found), 'mail')} from {_days(spans) or 'the last 24 hours'}."
    lines = [(mail.id, _mail_line(mail)) for mail in found]
    return _fitted([heading, *_staleness(mailboxes, stores)], lines, "search_memory lists them by date", tokens)


def _mail_line(mail: Record) -> str:
    headers, _, body = mail.text[:1000].partition("\n\n")
    subject = headers.partition("\n")[0]
    return f"{mail.time:%a %Y-%m-%d %H:%M}, {(mail.speaker or '')[:40]}: {_short(f'{subject} | {body}')} (id {mail.id})"


def _staleness(sources: Sequence[CalendarSettings | MailboxSettings], stores: Stores) -> list[str]:
    warnings = []
    for source in sources:
        if not (read := stores.state.time(read_key(source.title))):
            warnings.append(f"But the {source.title} has not been read yet, so what it holds is unknown.")
        elif stores.scope.now() - read > timedelta(minutes=source.minutes) + STALE_AFTER:
            warnings.append(
                f"The {source.title} was last read on {read:%a %Y-%m-%d %H:%M}, so this may be out of date."
            )
    return warnings


def _fitted(heading: Sequence[str], lines: Sequence[tuple[str, str]], remedy: str, tokens: int) -> Listing:
    """`lines` are each a record's id and its text."""
    opening = " ".join(heading)
    room = tokens - count_tokens(opening) - CLOSING_TOKENS
    shown = lines[: sum(used <= room for used in accumulate(count_tokens(f"\n{text}") for _, text in lines))]
    closing = [f"{len(lines) - len(shown):,} more are left out here ({remedy})."] * (len(shown) < len(lines))
    text = "\n".join([opening, *(text for _, text in shown), *closing])
    return Listing(text, tuple(dict.fromkeys(id_ for id_, _ in shown)))


def _days(spans: Sequence[Span]) -> str:
    ends = [dict.fromkeys([span.start, span.end - timedelta(days=1)]) for span in spans]
    return " and ".join(" to ".join(f"{day:%a %Y-%m-%d}" for day in days) for days in ends)


def _counted(count: int, noun: str) -> str:
    return f"{f'{count:,}' if count else 'no'} {plural(noun, count)}"


def _short(text: str) -> str:
    text = " ".join(text.split()).removesuffix(" |")
    return text if len(text) <= LINE_CHARACTERS else f"{text[:LINE_CHARACTERS]}…"
