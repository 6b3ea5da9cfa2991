"""Decides the trust of each imported item, from its author and the options `me` and `trust`."""

import unicodedata
from collections import Counter

from wakeful.cognition.types.trust import Trust, weakest
from wakeful.memory.importers.advice import Advice
from wakeful.memory.importers.items import FileWarning, Item
from wakeful.memory.importers.options import Options


class TrustResolver:
    def __init__(self, options: Options) -> None:
        self._stated = options.trust
        self._unmet = {name_key(name): name for name in options.me}
        self._own = own_names(options)
        self._nobody_named = not (options.me or options.trust)
        self._has_authors = False
        self._authors: Counter[str] = Counter()

    def trust(self, item: Item) -> Trust:
        """`trust` can lower the trust that a format sets, but not raise it: a quoted web page stays untrusted."""
        self._has_authors |= bool(item.aliases or item.speaker)
        if claimed := self._own.intersection(map(name_key, item.aliases)):
            for name in claimed:
                self._unmet.pop(name, None)
        if claimed or item.trust == "user":
            self._nobody_named &= not item.aliases
        if claimed and item.trust != "agent":
            return "user"
        if item.trust:
            return weakest([item.trust, self._stated or "user"])
        self._authors.update(filter(None, item.aliases[:1]))
        return self._stated or "untrusted"

    def warnings(self) -> list[FileWarning]:
        likely = Advice("me", tuple(name for name, _ in self._authors.most_common(3))) if self._authors else None
        if self._nobody_named and likely:
            return [FileWarning("Every speaker counts as untrusted. If one of them is you", likely)]
        if not self._has_authors:
            return []
        how = "Give a name as the file spells it, and for mail an address"
        return [FileWarning(f'Nothing was written by "{name}". {how}', likely) for name in self._unmet.values()]


def own_names(options: Options) -> set[str]:
    return set(filter(None, map(name_key, [options.user, *options.me])))


def name_key(name: str) -> str:
    """One spelling of a name, whatever its case, spaces and accents' encoding."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
