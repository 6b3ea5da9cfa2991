"""Jinja filters that format times, numbers and names."""

import json
from collections.abc import Callable
from datetime import date, datetime
from pathlib import PurePath

from wakeful.cognition.language.words import plural


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def moment(when: datetime) -> str:
    return f"{day(when)}, {when:%H:%M}"


def counted(count: int, kind: str) -> str:
    return f"{count:,} {plural(kind, count)}"


def brief(text: str, characters: int = 160) -> str:
    return text if len(text) <= characters else text[: characters - 1].rstrip() + "…"


def kind_of_episode(thread: str) -> str:
    """The mind's own episodes have threads that say what they are."""
    kind, colon, _ = thread.partition(":")
    return kind if colon and kind in ("background", "sleep", "thought") else "turn"


FILTERS: dict[str, Callable[..., str]] = {
    "day": day,
    "moment": moment,
    "counted": counted,
    "brief": brief,
    "kind_of_episode": kind_of_episode,
    "number": "{:,}".format,
    "percent": "{:.0%}".format,
    "score": "{:.2f}".format,
    "words": lambda name: name.replace("_", " "),
    "file_name": lambda path: PurePath(path).name,
    "readable": lambda value: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2),
}
