"""How many wordings of a reminder a mind with no model sets right, asks about, or gets wrong in silence.

Usage: python benchmarks/reminders.py
"""

from collections import defaultdict
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

import yaml

from wakeful import Mind
from wakeful.testing import FakeClock

NOW = datetime(2027, 3, 10, 14, 20, tzinfo=ZoneInfo("Europe/Berlin"))


def fired(mind: Mind, clock: FakeClock, most: int) -> list[str]:
    """When the timers come, as the clock moves from each to the next."""
    times = []
    while len(times) < most and (timers := mind.timers.list()):
        clock.now = timers[0].due
        times += [f"{clock.now:%Y-%m-%d %H:%M}".removeprefix("2027-") for _ in mind.runtime.fire_timers(mind.user)]
    return times


def outcome(mind: Mind, clock: FakeClock, message: str, words: str, first: str = "", total: int | str = 1) -> str:
    clock.now = NOW
    reply = mind.ask(message, thread=message).text
    if not (timers := mind.timers.list()):
        return "asked" if "I set no reminder" in reply else "wrong"
    expected = first.split(", ")
    times = fired(mind, clock, len(expected) if isinstance(total, str) else total)
    left = mind.timers.list()
    for timer in left:
        mind.timers.cancel(timer.id)
    ends_right = bool(left) if total == "..." else len(times) == total and not left
    return "right" if ends_right and times[: len(expected)] == expected and words in timers[0].text else "wrong"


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
