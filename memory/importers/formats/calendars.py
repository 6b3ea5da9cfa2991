"""Calendars in the ICS format: a record for each event, task and journal entry. A series is one record."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, tzinfo
from typing import Any

from wakeful.cognition.types.appointments import Slot, instant
from wakeful.cognition.types.limits import YEARS
from wakeful.memory.importers.files import File
from wakeful.memory.importers.ics import (
    MAX_BYTES,
    all_of,
    calendars_in,
    recurrence_in_words,
    require_readable,
    rules_of,
    text_of,
)
from wakeful.memory.importers.items import Found, Item, Unreadable, excerpt, guarded, identify, left_out
from wakeful.memory.importers.options import Options

FIRST_YEAR = 1800
"""Apple dates a birthday that has no year in 1604."""
_KINDS = {"VEVENT": "", "VTODO": "To do: ", "VJOURNAL": "Journal: "}
_DETAILS = {
    "CATEGORIES": "Categories",
    "URL": "Link",
    "COMMENT": "Comment",
    "CONTACT": "Contact",
    "CONFERENCE": "Call",
    "X-GOOGLE-CONFERENCE": "Google Meet",
}
_DATES = {"DUE": "Due", "COMPLETED": "Done", "RECURRENCE-ID": "In place of", "RDATE": "Also on", "EXDATE": "Not on"}
_USUAL_STATUS = ("", "confirmed", "needs-action", "final")


def read(file: File, options: Options) -> Found:
    if file.size > MAX_BYTES:
        raise Unreadable(f"it is over the limit of {MAX_BYTES // 10**6} MB for a calendar: export fewer years")
    data = file.read() if options.encoding == "utf-8-sig" else file.read_text(options.encoding).encode()
    entries = [
        entry for calendar in calendars_in(data) for entry in calendar.subcomponents if entry.name != "VTIMEZONE"
    ]
    uses = Counter(map(_key, entries))
    for number, entry in enumerate(entries, 1):
        place = f"entry {number}, {excerpt(text_of(entry, 'SUMMARY'), 60)}"
        if entry.name in _KINDS:
            has_own_id = "UID" in entry and uses[_key(entry)] == 1
            yield from guarded(place, _entry(entry, place, options.zone, has_own_id=has_own_id))
        else:
            yield left_out(place, f"it is of the kind {excerpt(entry.name or '')}, and not an event or a task")


def _key(entry: Any) -> str:
    return identify("", text_of(entry, "UID"), text_of(entry, "RECURRENCE-ID"))[-8:]


def _entry(entry: Any, place: str, zone: tzinfo, *, has_own_id: bool) -> Found:
    if entry.name == "VEVENT" or "DTSTART" in entry:
        require_readable(entry)
    title, location, status = (text_of(entry, name) for name in ("SUMMARY", "LOCATION", "STATUS"))
    heading = _KINDS[entry.name] + (title or "(no title)") + f", at {location}" * bool(location)
    heading += f" ({status.lower()})" * (status.lower() not in _USUAL_STATUS)
    details = {
        "When": _when(entry, zone) if "DTSTART" in entry else "",
        **{
            label: ", ".join(Slot(day, day).describe(zone) for day in _dates(entry, name))
            for name, label in _DATES.items()
        },
        "Organizer": ", ".join(map(_person, all_of(entry, "ORGANIZER"))),
        "Attendees": ", ".join(map(_person, all_of(entry, "ATTENDEE"))),
        **{label: ", ".join(_words(entry, name)) for name, label in _DETAILS.items()},
    }
    lines = [heading, *(f"{label}: {value}" for label, value in details.items() if value), _description(entry)]
    text = "\n".join(lines).strip()
    start = next((day for name in ("DTSTART", "DUE", "CREATED", "DTSTAMP") for day in _dates(entry, name)), None)
    times = [str(day) for name in ("DTSTART", "DTEND", *_DATES) for day in _dates(entry, name)]
    timeless = [line for line in lines if line.partition(":")[0] not in ("When", *_DATES.values())]
    yield Item(
        # The text has the times in the user's zone, which may change.
        id=identify(
            "calendar", timeless, times, text_of(entry, "DURATION"), [rule.to_ical() for rule in rules_of(entry)]
        ),
        text=text,
        thread=f"calendar:{title[:200]} ({_key(entry)})",
        time=instant(start, zone) if start and FIRST_YEAR <= start.year <= YEARS[-1] else None,
        versioned_by="thread" if has_own_id else None,
    )
    if "ATTACH" in entry:
        yield left_out(place, "the files that are attached to an event are not read")
    for name, _ in entry.errors:
        yield left_out(place, f"a line of it is not in the ICS format{f': {excerpt(name)}' if name else ''}")


def _when(entry: Any, zone: tzinfo) -> str:
    start = entry["DTSTART"].dt
    end = entry["DTEND"].dt if "DTEND" in entry else start + entry["DURATION"].dt if "DURATION" in entry else start
    first = Slot(start, end).describe(zone)
    if not (rules := rules_of(entry)):
        return first
    own_zone = getattr(start, "tzinfo", None) or zone
    how = recurrence_in_words(instant(start, own_zone) if isinstance(start, datetime) else start, rules, own_zone, zone)
    if start.year < FIRST_YEAR:
        return how
    return f"{how}, first on {first}" + f" ({zone} time)" * (str(own_zone) != str(zone))


def _description(entry: Any) -> str:
    """Outlook may write it only as HTML."""
    import html_text

    return text_of(entry, "DESCRIPTION") or str(html_text.extract_text(text_of(entry, "X-ALT-DESC")))


def _dates(entry: Any, name: str) -> Iterator[date]:
    for value in all_of(entry, name) if all(name != broken for broken, _ in entry.errors) else ():
        for one in getattr(value, "dts", [value]):
            yield one.dt[0] if isinstance(one.dt, tuple) else one.dt  # a period is a pair


def _words(entry: Any, name: str) -> list[str]:
    return [str(word) for value in all_of(entry, name) for word in getattr(value, "cats", [value])]


def _person(address: Any) -> str:
    mail = str(address)[7:] if str(address).lower().startswith("mailto:") else str(address)
    name = address.params.get("CN", mail)
    declined = " (declined)" * (str(address.params.get("PARTSTAT")).upper() == "DECLINED")
    return (mail if name == mail else f"{name} <{mail}>") + declined
