"""How many wordings of a reminder a mind with no model sets right, asks about, or gets wrong in silence.

Usage: python benchmarks/reminders.py
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zoneinfo import ZoneInfo

import yaml

from wakeful import Mind
from wakeful.testing import FakeClock

NOW = datetime(2027, 3, 10, 14, 20, tzinfo=ZoneInfo("Europe/Berlin"))


def is_right(text: str, times: Iterator[datetime], words: str, first: str = "", total: int | str = 1) -> bool:
    """The last three arguments are a case's."""
    expected = first.split(", ")
    most = len(expected) + 1 if isinstance(total, str) else total + 1
    found = [f"{due:%Y-%m-%d %H:%M}".removeprefix("2027-") for due in islice(times, most)]
    return words in text and found[: len(expected)] == expected and len(found) == (most if total == "..." else total)


def fired(mind: Mind, clock: FakeClock) -> Iterator[datetime]:
    """When the timers come, as the clock moves from each to the next."""
    while timers := mind.timers.list():
        clock.now = timers[0].due
        yield from (clock.now for _ in mind.runtime.fire_timers(mind.user))


def outcome(mind: Mind, clock: FakeClock, message: str, *expected: Any) -> str:
    clock.now = NOW
    reply = mind.ask(message, thread=message).text
    if not (timers := mind.timers.list()):
        return "asked" if "I set no reminder" in reply else "wrong"
    right = is_right(timers[0].text, fired(mind, clock), *expected)
    for timer in mind.timers.list():
        mind.timers.cancel(timer.id)
    return "right" if right else "wrong"


def main() -> None:
    clock = FakeClock()
    with TemporaryDirectory() as home, Mind(home, model=None, clock=clock, timezone=str(NOW.tzinfo)) as mind:
        for name, cases in yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes()).items():
            found = defaultdict(list)
            for case in cases:
                found[outcome(mind, clock, *case)].append(case[0])
            print(f"{name}: {len(cases)},", ", ".join(f"{len(found[k])} {k}" for k in ("right", "asked", "wrong")))
            print(*(f"  {kind}: {message}\n" for kind in ("asked", "wrong") for message in found[kind]), sep="", end="")


if __name__ == "__main__":
    main()
