"""Decides whose word an item is."""

from wakeful.cognition.trust import Trust, weakest
from wakeful.memory.importing.items import Item
from wakeful.memory.importing.options import Options


class Whose:
    def __init__(self, options: Options, user: str) -> None:
        self._stated = options.trust
        self._unmet = {_key(name): name for name in options.me}
        self._own = {_key(user), *self._unmet}

    def trust(self, item: Item) -> Trust:
        """A stated trust lifts only what is nobody's in particular: it makes no web quote the user's word."""
        if claimed := self._own.intersection(map(_key, item.aliases)):
            for name in claimed:
                self._unmet.pop(name, None)
            return "user"
        if item.trust:
            return weakest([item.trust, self._stated or "user"])
        return self._stated or "untrusted"

    def warnings(self) -> list[str]:
        return [
            f'Nothing was written by "{name}". --me takes a name as the file spells it, and for mail an address.'
            for name in self._unmet.values()
        ]


def _key(name: str) -> str:
    return " ".join(name.casefold().split())
