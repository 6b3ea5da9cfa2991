"""Jinja filters that format times, numbers and names."""

import json
from collections.abc import Callable
from datetime import date, datetime
from pathlib import PurePath

from wakeful.cognition.language.words import plural
from wakeful.memory.stores.episodes import EpisodeSummary


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def moment(when: datetime) -> str:
    return f"{day(when)}, {when:%H:%M}"


def counted(count: int, kind: str) -> str:
    return f"{count:,} {plural(kind, count)}"


def brief(text: str, characters: int = 160) -> str:
    return text if len(text) <= characters else text[: characters - 1].rstrip() + "…"


def kind_of_episode(episode: EpisodeSummary) -> str:
    if episode.kind:
        return "turn" if episode.kind == "message" else "background"
    return episode.thread.partition(":")[0]  # a sleep, thought or deliberation has no trigger, and so no kind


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
