"""A sensor that reports the entries of an RSS or Atom feed."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.records import Observation
from wakeful.tools.base import ToolFailure
from wakeful.tools.fetcher import Fetcher


@dataclass(frozen=True)
class Feed:
    url: str
    fetcher: Fetcher
    minutes: float
    title: str = ""

    @property
    def name(self) -> str:
        return f"feed {self.title or self.url.partition('?')[0].rpartition('@')[2]}"  # the address may hold a secret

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
