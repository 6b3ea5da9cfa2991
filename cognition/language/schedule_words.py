"""Describes intervals, cron expressions and recurrence rules in English."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta

from cronsim import CronSim

from wakeful.cognition.language.dates import MONTHS, WEEKDAYS
from wakeful.cognition.language.words import plural
from wakeful.cognition.types.recurrence import UNITS, Recurrence

_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_DAY_SETS = {(0, 1, 2, 3, 4): "weekday", (0, 1, 2, 3, 4, 5, 6): "day"}
_SHORTEST_MONTHS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


def in_words(interval: timedelta) -> str:
    """What follows "every": "day", "14 days" or "1 hour 30 minutes"."""
    minutes, seconds = divmod(interval.seconds, 60)
    counts = {"day": interval.days, "hour": minutes // 60, "minute": minutes % 60, "second": seconds}
    parts = [f"{count} {plural(unit, count)}" for unit, count in counts.items() if count]
    return " ".join(parts) if parts[1:] else parts[0].removeprefix("1 ")


def cron_in_words(cron: CronSim) -> str:
    words = cron.explain().replace("Monday through Friday", "weekdays").replace(", and ", " and ")
    words = re.sub(r"\b(\d+)th\b", lambda number: _numbered(int(number[1])), words)  # it writes "31th"
    if found := re.fullmatch(r"At ([\d:, ]+(?:and [\d:]+)?) (every day|on .+)", words):
        days = re.sub(r"^on (?=[A-Z][a-z]+day)", "every ", found[2]).replace("on weekdays", "every weekday")
        words = f"{days} at {found[1]}"
    named = [day for day in cron.days if day > 0 and not cron.parts[3].startswith("*")]
    return words[0].lower() + words[1:] + _skipping(named, sorted(cron.months))


def rule_in_words(rule: Recurrence, start: datetime) -> str:
    """Such as "every month on the last Friday at 09:00, 6 times"."""
    rule, unit = rule.completed(start), UNITS[rule.frequency]
    every = f"every {unit}" if rule.interval == 1 else f"every {rule.interval} {unit}s"
    days, note = _days(rule)
    if unit in ("day", "week") and rule.interval == 1 and days == _weekdays(rule, "and") != "":
        every, days = f"every {days}", ""
    elif days == "weekday":
        days = "weekdays"
    words = " ".join(filter(None, [every, days and f"on {days}", _months(rule), _clock(rule)])) + note
    if rule.count:
        words += ", once" if rule.count == 1 else f", {rule.count:,} times in all"
    if rule.until:
        words += f", until {_date(rule.until, start)}"
    if rule.excluded:
        words += f", except {_listed(_date(each, start) for each in rule.excluded)}"
    return words


def _days(rule: Recurrence) -> tuple[str, str]:
    """Which days, and what happens in a month that lacks them."""
    numbers, positions, note = rule["BYMONTHDAY"], rule["BYSETPOS"], ""
    one_month = rule.frequency == "MONTHLY" or (rule.frequency == "YEARLY" and len(rule["BYMONTH"]) == 1)
    if one_month and positions == (-1,) and not rule.weekdays and numbers in ((28, 29), (28, 29, 30), (28, 29, 30, 31)):
        numbers, positions, note = numbers[-1:], (), " (or on the last day of a shorter month)"
    elif not positions:
        note = _skipping(numbers, rule["BYMONTH"] or range(1, 13))
    if any(abs(nth) == 5 for nth in (*positions, *dict(rule.weekdays))) and one_month:
        note = " (skipping months that have no such day)"
    limits = [
        numbers and f"the {_listed(map(_numbered, numbers))}{' day' if numbers[-1] < 0 else ''}",
        rule["BYYEARDAY"] and f"the {_listed(map(_numbered, rule['BYYEARDAY']))} day of the year",
        _weekdays(rule, "or" if numbers or positions or rule["BYYEARDAY"] else "and"),
    ]
    first, *others = [limit for limit in limits if limit] or [""]
    days = first + "".join(f" if it is {'' if other.startswith('the ') else 'a '}{other}" for other in others)
    if rule["BYWEEKNO"]:
        days = f"{days or 'each day'} of the {_listed(map(_numbered, rule['BYWEEKNO']))} week of the year"
    if positions:
        days = f"the {_listed(map(_ordinal, positions))} {'of ' if days.startswith('the ') else ''}{days}"
    return days, note


def _weekdays(rule: Recurrence, joint: str) -> str:
    if any(nth for nth, _ in rule.weekdays):
        return _listed((f"the {_ordinal(nth)} {WEEKDAYS[day].title()}" for nth, day in rule.weekdays), joint)
    days = tuple(day for _, day in rule.weekdays)
    return _DAY_SETS.get(days) or _listed((WEEKDAYS[day].title() for day in days), joint)


def _months(rule: Recurrence) -> str:
    months = _listed(MONTHS[month - 1].title() for month in rule["BYMONTH"])
    if rule.frequency == "YEARLY":
        return f"of {months}" if months else "of each month" if rule["BYMONTHDAY"] else ""
    return months and f"in {months}"


def _clock(rule: Recurrence) -> str:
    hours, minutes = rule["BYHOUR"], rule["BYMINUTE"]
    if not rule.step and len(hours) * len(minutes) <= 12:
        return "at " + _listed(f"{hour:02}:{minute:02}" for hour in hours for minute in minutes)
    past = f"at {_listed(map(str, minutes))} minutes past" if any(minutes) else "on the hour" if minutes else ""
    if hours and hours == tuple(range(hours[0], hours[-1] + 1)):
        return f"{past} from {hours[0]:02}:00 to {hours[-1]:02}:{max(minutes, default=59):02}".strip()
    return f"{past} in the hours from {_listed(f'{hour:02}:00' for hour in hours)}".strip() if hours else past


def _skipping(days: Sequence[int], months: Sequence[int]) -> str:
    if max(map(abs, days), default=0) <= min(_SHORTEST_MONTHS[month - 1] for month in months):
        return ""
    is_leap_day = (*days, *months) == (29, 2)
    return " (in leap years only)" if is_leap_day else " (skipping months that have no such day)"


def _date(when: date, start: datetime) -> str:
    if not isinstance(when, datetime):
        return f"{when.day} {MONTHS[when.month - 1].title()} {when.year}"
    local = when.astimezone(start.tzinfo)
    return _date(local.date(), start) + ("" if local.time() >= time(23, 59) else f" at {local:%H:%M}")


def _ordinal(number: int) -> str:
    return _ORDINALS[number - 1] if 0 < number <= len(_ORDINALS) else _numbered(number)


def _numbered(number: int) -> str:
    if number < 0:
        return "last" if number == -1 else f"{_ordinal(-number)} to last"
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _listed(items: Iterable[str], joint: str = "and") -> str:
    *others, last = [*items] or [""]
    return f"{', '.join(others)} {joint} {last}" if others else last
