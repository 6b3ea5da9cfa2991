"""Turns the pieces of a phrase such as "every other Friday at 5pm until 1 June" into a schedule."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice, takewhile

from dateutil.relativedelta import relativedelta

from wakeful.cognition.language import time_values as values
from wakeful.cognition.language.numbers import NUMBER, read_number
from wakeful.cognition.language.time_phrases import HOURS_OR_MINUTES, WEEKDAY, find_pieces
from wakeful.cognition.language.time_values import Unclear
from wakeful.cognition.types.recurrence import DAYS, MAX_COUNT, read_rule
from wakeful.cognition.types.schedules import Schedule

_DAY = timedelta(days=1)
_NAMES_A_DAY = 'it both repeats and names a day. Is that when it starts? Say it with "starting".'
_LENGTHS = {
    "minute": "1 minute",
    "half hour": "30 minutes",
    "hour": "1 hour",
    "fortnight": "2 weeks",
    "da[iy]|night": "1 day",
    "week": "1 week",
    "month": "1 month",
    "quarter": "3 months",
    "year": "1 year",
}
Parts = dict[str, str]
"""The words of each kind of piece."""


def read_repeats(parts: Parts, now: datetime) -> Schedule:
    period = _period(parts)
    step = None if period.months or period.years else values.fixed(period)
    if step is not None and parts.keys() == {"period"} and _is_an_interval(parts["period"], step):
        return Schedule(every=step)
    if parts.keys() & {"offset", "shift"}:
        raise Unclear(_NAMES_A_DAY)
    if step is not None and (not step or step % _DAY) and "window" not in parts:
        schedule = _by_the_clock(parts, step, now)
    else:
        schedule = _by_the_calendar(parts, period, now)
    return _simplest(_with_end(schedule, parts, now), parts)


def _is_an_interval(said: str, step: timedelta) -> bool:
    """ "Every 3 days" counts from now, but "every day" has an hour of its own."""
    return said.startswith(("every", "hourly")) and (step < _DAY or bool(values.length(said)))


def _period(parts: Parts) -> relativedelta:
    if said := parts.get("period"):
        if said.startswith("every") and (given := values.length(said)):
            return given
        unit = next(length for word, length in _LENGTHS.items() if re.search(word, said))
        return values.length(unit) * (2 if "other" in said else max(values.ordinals(said), default=1))
    if "nth" in parts and not re.search(" (?:of|in)|last|1..", parts["nth"]):
        raise Unclear('is that of each month? Say "the second Tuesday of the month" or "every 2 weeks on Tuesday".')
    if "date" in parts or values.month_in(parts.get("nth", "")):
        unit = "year"
    else:
        unit = "month" if parts.keys() & {"nth", "monthday"} else "week" if "weekdays" in parts else "day"
    return values.length(f"{2 if 'other' in parts.get('every', '') else 1} {unit}")


def _by_the_clock(parts: Parts, step: timedelta, now: datetime) -> Schedule:
    """Every so many hours or minutes."""
    if parts.keys() & {"part", "nth", "monthday"} or step % timedelta(minutes=1) or not step:
        raise Unclear('between which times? Say it like "every hour from 9am to 5pm".')
    if re.fullmatch(rf"(?:on |this )?{WEEKDAY}", parts.get("weekdays", "")) and "every" not in parts:
        raise Unclear('is that on one day, or each week? Give the date, or say it like "on Fridays".')
    hours = values.clocks(parts.get("clock", ""), parts.get("near", ""))
    if hours[1:] or "times" in parts["period"] or "twice" in parts["period"]:
        raise Unclear("at what time should it start, and how often should it come?")
    day, minutes = _first_day(parts, now), step // timedelta(minutes=1)
    if hours or day > now.date():
        first = datetime.combine(day, [*hours, values.DEFAULT_HOUR][0], now.tzinfo)
        first += _DAY * (first <= now and not parts.keys() & {"near", "date"})
    else:
        first = (now.astimezone(UTC) + step).astimezone(now.tzinfo)
    rule = f"FREQ=MINUTELY;INTERVAL={minutes}" if minutes % 60 else f"FREQ=HOURLY;INTERVAL={minutes // 60}"
    if not parts.keys() - {"period", "clock", "starting"}:
        return Schedule(at=first, every=step)
    return Schedule(at=first, rrule=rule + _on_weekdays(parts))


def _by_the_calendar(parts: Parts, period: relativedelta, now: datetime) -> Schedule:
    """On certain days, at certain times."""
    hours, day = _hours(parts, period), _first_day(parts, now)
    months = period.years * 12 + period.months
    if months:
        frequency, interval = ("MONTHLY", months) if months % 12 else ("YEARLY", months // 12)
        days = _in_the_month(parts, day, is_yearly=not months % 12)
    elif parts.keys() & {"nth", "monthday"} or (parts.keys() & {"near", "date"} and "window" not in parts):
        raise Unclear(_NAMES_A_DAY)
    elif period.days and not period.days % 7:
        frequency, interval = "WEEKLY", period.days // 7
        days = _on_weekdays(parts, hours[0]) or f";BYDAY={DAYS[day.weekday()]}"
    elif period.days > 1 and "weekdays" in parts:
        raise Unclear("which days of the week is that?")
    else:
        frequency, interval, days = "DAILY", period.days or 1, _on_weekdays(parts, hours[0])
    if (asked := re.match(rf"twice|({NUMBER}) times", parts.get("period", ""))) and read_number(asked[1] or "2") != (
        len(hours) if frequency == "DAILY" else days.count(",") + 1
    ):
        raise Unclear("at which times?" if frequency == "DAILY" else "on which days?")
    at_hours = ";BYHOUR={};BYMINUTE={}".format(*(",".join(map(str, sorted(each))) for each in _grid(hours)))
    # The interval counts from the first day that fits, or from today if no day is named.
    is_named = frequency == "DAILY" or parts.keys() & {"date", "nth", "monthday", "weekdays"}
    search = f"FREQ={frequency};INTERVAL={1 if is_named else interval}{days}{at_hours}"
    first = Schedule(at=datetime.combine(day, time(), now.tzinfo), rrule=search).first(now)
    return Schedule(at=first, rrule=f"FREQ={frequency}{f';INTERVAL={interval}' * (interval > 1)}{days}{at_hours}")


def _hours(parts: Parts, period: relativedelta) -> list[time]:
    part = parts.get("part", "") + " night" * (parts.get("period") == "nightly")
    if "window" not in parts:
        return values.clocks(parts.get("clock", ""), part) or [values.DEFAULT_HOUR]
    start, end = (clock.hour * 60 + clock.minute for clock in values.clocks(parts["window"], part))
    if not (step := period.hours * 60 + period.minutes) or period.days or end <= start or "clock" in parts:
        raise Unclear('at what times? Say it like "every hour from 9am to 5pm".')
    hours = [time(*divmod(minute, 60)) for minute in range(start, end + 1, step)]
    return hours[:-1] if step < 60 and hours[1:] and hours[-1].minute == 0 else hours


def _grid(times: list[time]) -> tuple[set[int], set[int]]:
    hours, minutes = {each.hour for each in times}, {each.minute for each in times}
    if len(hours) * len(minutes) != len(set(times)):
        raise Unclear("one reminder cannot come at those times. Set a reminder for each.")
    return hours, minutes


def _on_weekdays(parts: Parts, hour: time = values.DEFAULT_HOUR) -> str:
    if not parts.keys() & {"weekdays", "except"}:
        return ""
    if "next" in parts.get("weekdays", ""):
        raise Unclear(_NAMES_A_DAY)
    late = "night" in parts.get("part", "") and hour < time(6)  # a night runs into the next day
    days = {*(values.weekdays(parts.get("weekdays", "")) or range(7))} - {*values.weekdays(parts.get("except", ""))}
    return ";BYDAY=" + ",".join(DAYS[(day + late) % 7] for day in sorted(days))


def _in_the_month(parts: Parts, start: date, *, is_yearly: bool) -> str:
    kinds = parts.keys() & {"date", "nth", "monthday"}
    if len(kinds) > 1 or parts.keys() & {"weekdays", "except", "near", "window"} or ("date" in kinds and not is_yearly):
        raise Unclear('on which day? Say it like "the 1st of every month" or "the last Friday of the month".')
    day = values.dates(parts["date"], start)[0] if "date" in parts else start
    month = values.month_in(parts.get("nth", "")) or (day.month if "date" in parts or "starting" in parts else None)
    if is_yearly and not month:
        raise Unclear("on which date?")
    rule = f";BYMONTH={month}" * is_yearly
    if "nth" in parts:
        nth, days = values.ordinals(parts["nth"])[0], [DAYS[each] for each in values.weekdays(parts["nth"])]
        return rule + (f";BYDAY={','.join(days)};BYSETPOS={nth}" if days[1:] else f";BYDAY={nth}{days[0]}")
    numbers = values.ordinals(parts.get("monthday", "")) or [day.day]
    if numbers[1:] or not 28 < numbers[0] <= 31 or (is_yearly and month != 2):
        return f"{rule};BYMONTHDAY={','.join(map(str, numbers))}"
    return f"{rule};BYMONTHDAY={','.join(map(str, range(28, numbers[0] + 1)))};BYSETPOS=-1"  # or a shorter month's last


def _first_day(parts: Parts, now: datetime) -> date:
    kind, _, said = parts.get("starting", "").partition(":")
    if not said:
        kind = next((kind for kind in ("week", "near", "date") if kind in parts), "")
        if not kind or (kind == "date" and not _has_one_day(parts)):
            return now.date()
        said = parts[kind]
    if kind == "offset":
        return (now + values.length(said)).date()
    days = values.days_within(said, now.date()) if kind == "week" else values.days_meant(kind, said, now.date())
    return next((day for day in days if day >= now.date()), days[-1])


def _has_one_day(parts: Parts) -> bool:
    """As "every hour tomorrow" has."""
    is_frequent = re.search(rf"{HOURS_OR_MINUTES}|\d ?[hm]\b", parts.get("period", ""))
    return bool(is_frequent and parts.keys() & {"near", "date"})


def _with_end(schedule: Schedule, parts: Parts, now: datetime) -> Schedule:
    if not (schedule.rrule and (first := schedule.at)):
        return schedule
    rule = schedule.rrule
    if "count" in parts and "span" in parts:
        raise Unclear("how many times should it come in all?")
    if "count" in parts:
        rule += f";COUNT={2 if 'twice' in parts['count'] else read_number(re.findall(NUMBER, parts['count'])[0])}"
    if "span" in parts:
        end = first + (values.length(parts["span"]) or values.length(parts["span"].replace("next", "1")))
        times = read_rule(rule, now.tzinfo).completed(first).times(first, first.date())
        if (count := len([*islice(takewhile(lambda due: due < end, times), MAX_COUNT + 1)])) < 2:
            raise Unclear(f'it would come only once "{parts["span"]}". For how long should it go on?')
        rule += f";COUNT={count}"
    if "until" in parts:
        rule += f";UNTIL={_until(parts['until'], first)}"
    elif "week" in parts:
        rule += f";UNTIL={values.days_within(parts['week'], now.date())[-1]:%Y%m%d}"
    elif _has_one_day(parts):
        rule += f";UNTIL={_first_day(parts, now):%Y%m%d}"
    return replace(schedule, rrule=rule)


def _until(said: str, first: datetime) -> str:
    """The last day or time counts."""
    if "end of the year" in said:
        return f"{first.year}1231"
    kind = "monthday" if "end of" in said else find_pieces(said.split()[1:])[-1].kind
    if kind == "clock":
        end = datetime.combine(first.date(), values.clocks(said, "")[0], first.tzinfo)
        return f"{end + _DAY * (end.time() < first.time() and end.hour < 12):%Y%m%dT%H%M59}"
    days = values.days_meant(kind, said, first.date())
    return f"{next((day for day in days if day >= first.date()), days[0]):%Y%m%d}"


def _simplest(schedule: Schedule, parts: Parts) -> Schedule:
    """What cron can say is kept as cron, which needs no first time."""
    form = r"FREQ=(?:DAI|WEEK)LY(?:;BYDAY=([A-Z,]+))?;BYHOUR=(\d+);BYMINUTE=(\d+)"
    if "starting" in parts or not (found := re.fullmatch(form, schedule.rrule or "")):
        return schedule
    days = ",".join(str((DAYS.index(day) + 1) % 7) for day in found[1].split(",")) if found[1] else "*"
    return Schedule(cron=f"{found[3]} {found[2]} * * {'1-5' if days == '1,2,3,4,5' else days}")
