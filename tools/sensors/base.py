"""Sensors turn changes in the world into events: watched folders, feeds, and the user's own."""

import io
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from pydantic import Field

from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.records import Observation
from wakeful.tools.base import ToolFailure
from wakeful.tools.fetcher import Fetcher

EXCERPT_CHARACTERS = 2000
LOG_CHARACTERS = 500
_TEXT_FILES = (".md", ".txt", ".log", ".csv", ".json")


class SensorSettings(Frozen):
    enabled: bool = Field(True, description="Poll sensors in heartbeats.")
    folders: tuple[Path, ...] = Field((), description="Folders to watch. What is in them is untrusted.")
    feeds: tuple[str, ...] = Field((), description="RSS or Atom feeds to read.")
    feed_minutes: float = Field(30, ge=0, description="How long to wait between two readings of a feed.")


class Sensor(Protocol):
    """It may also have `minutes`, the least time between two polls."""

    @property
    def name(self) -> str: ...

    def poll(self) -> Iterable[Observation]:
        """All that it sees now. The mind keeps the ids, and drops those that it has been given before."""


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def name(self) -> str:
        return f"folder {self.path}"

    def poll(self) -> Iterator[Observation]:
        if not self.path.is_dir():
            raise ToolFailure("there is no such folder")
        for file in sorted(self.path.rglob("*")):
            name = file.relative_to(self.path)
            if not file.is_symlink() and file.is_file() and not any(part.startswith(".") for part in name.parts):
                status = file.stat()
                text = f"The file {name} is new or has changed.\n{_opening(file)}".strip()
                yield Observation(id=f"{name}:{status.st_mtime_ns}:{status.st_size}", text=text)


def _opening(file: Path) -> str:
    if file.suffix.lower() not in _TEXT_FILES:
        return ""
    try:
        with file.open(encoding="utf-8-sig") as opened:
            if file.suffix.lower() == ".log":  # what is new in a log is at its end
                return "".join(deque(opened, maxlen=20))[-LOG_CHARACTERS:]
            return opened.read(EXCERPT_CHARACTERS)
    except UnicodeDecodeError:
        return "(It is not UTF-8 text, so it was not read.)"
    except OSError as error:
        return f"(It could not be read: {error.strerror}.)"


@dataclass(frozen=True)
class Feed:
    url: str
    fetcher: Fetcher
    minutes: float

    @property
    def name(self) -> str:
        return f"feed {self.url.partition('?')[0].rpartition('@')[2]}"  # a feed's address may hold its secret

    def poll(self) -> Iterator[Observation]:
        import feedparser
        import trafilatura

        # As a stream: given text or bytes, feedparser would open them as a URL or a file.
        parsed = feedparser.parse(io.BytesIO(self.fetcher.get(self.url).body))
        if not parsed.version:
            raise ToolFailure("it is not an RSS or Atom feed")
        for entry in reversed(parsed.entries):
            summary = trafilatura.html2txt(f"<html><body>{entry.get('summary', '')}</body></html>")
            if text := "\n".join(filter(None, [entry.get("title"), clip(summary, 300), entry.get("link")])):
                yield Observation(id=entry.get("id") or entry.get("link") or text, text=text)
