"""Decides the trust of each imported item, from its author and the `--me` and `--trust` options."""

import unicodedata

from wakeful.cognition.types.trust import Trust, weakest
from wakeful.memory.importers.items import Item
from wakeful.memory.importers.options import Options


class TrustResolver:
    def __init__(self, options: Options, user: str) -> None:
        self._stated = options.trust
        self._unmet = {_key(name): name for name in options.me}
        self._own = {_key(user), *self._unmet}
        self._nobody_named = not (options.me or options.trust)
        self._has_speakers = False

    def trust(self, item: Item) -> Trust:
        """`--trust` can lower the trust that a format sets, but not raise it: a quoted web page stays untrusted."""
        if claimed := self._own.intersection(map(_key, item.aliases)):
            for name in claimed:
                self._unmet.pop(name, None)
            self._nobody_named = False
            return "user"
        if item.trust:
            return weakest([item.trust, self._stated or "user"])
        self._has_speakers |= any(item.aliases)
        return self._stated or "untrusted"

    def warnings(self) -> list[str]:
        if self._nobody_named and self._has_speakers:
            return ["Everyone's messages count as untrusted. To mark your own, give --me and your name or address."]
        return [
            f'Nothing was written by "{name}". --me takes a name as the file spells it, and for mail an address.'
            for name in self._unmet.values()
        ]


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
