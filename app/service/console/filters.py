"""Jinja filters that format times, numbers and names."""

import json
import re
from collections.abc import Callable
from datetime import date, datetime
from pathlib import PurePath

from wakeful.app.plain_words import PLAIN
from wakeful.app.service.console.markdown import markdown, unformatted
from wakeful.app.service.console.wording import source_in_words, without_commands
from wakeful.cognition.language.words import plural
from wakeful.cognition.types.limits import brief
from wakeful.memory.stores.episode_log import EpisodeSummary


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def weekday(when: date) -> str:
    return f"{when:%a} {day(when)}"


def moment(when: datetime) -> str:
    return f"{weekday(when)}, {when:%H:%M}"


def counted(count: int, kind: str) -> str:
    return f"{count:,} {plural(kind, count)}"


def kind_of_episode(episode: EpisodeSummary) -> str:
    if episode.kind:
        return "turn" if episode.kind == "message" else "background"
    return episode.thread.partition(":")[0]  # a sleep, thought or deliberation has no trigger, and so no kind


def is_generated(name: str) -> bool:
    """Whether a thread's name was made up by a program, so that it tells a person nothing."""
    return bool(re.search("[0-9a-f]{12}", name))


FILTERS: dict[str, Callable[..., str]] = {
    "day": day,
    "weekday": weekday,
    "moment": moment,
    "counted": counted,
    "brief": brief,
    "markdown": markdown,
    "unformatted": unformatted,
    "without_commands": without_commands,
    "source_in_words": source_in_words,
    "plain": lambda name: PLAIN.get(name) or name,
    "kind_of_episode": kind_of_episode,
    "number": "{:,}".format,
    "percent": "{:.0%}".format,
    "score": "{:.2f}".format,
    "words": lambda name: name.replace("_", " "),
    "file_name": lambda path: PurePath(path).name,
    "readable": lambda value: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2),
}
