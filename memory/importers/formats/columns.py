"""Works out which columns of a table hold the text, the speaker, the time and the thread."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from wakeful.cognition.language.columns import CLOCK_COLUMNS, COLUMN_NAMES, MORE_SPEAKERS, REMARK_COLUMNS
from wakeful.memory.importers.advice import Advice
from wakeful.memory.importers.items import Unreadable
from wakeful.memory.importers.options import Options


@lru_cache(maxsize=4096)
def plain(column: str) -> str:
    """One spelling for Created At, created_at and createdAt."""
    return re.sub(r"[\W_]+", "", column.casefold()) or column.strip()


@dataclass(frozen=True)
class Columns:
    """Which column holds what: the one that the options name, or else the first with a usual name."""

    named: Mapping[str, str]
    """By role, the column that an option names."""
    wanted: Mapping[str, list[str]]
    """By role, the plain names to look for, the likeliest first."""

    @classmethod
    def of(cls, options: Options, more_speakers: tuple[str, ...] = MORE_SPEAKERS) -> "Columns":
        named = {role: name for role in COLUMN_NAMES if (name := getattr(options, f"{role}_column"))}
        taken = {role: plain(name) for role, name in named.items()}
        usual = {**COLUMN_NAMES, "clock": CLOCK_COLUMNS, "speaker": COLUMN_NAMES["speaker"] + more_speakers}
        free = {role: [name for name in names if name not in taken.values()] for role, names in usual.items()}
        return cls(named, free | {role: [name] for role, name in taken.items()})

    def among(self, columns: Collection[str]) -> dict[str, str]:
        """The column of each role that has one. A `clock` is the time of day, beside a date."""
        written = {plain(column): column for column in reversed(list(columns))}
        firsts = {role: next(filter(written.__contains__, names), None) for role, names in self.wanted.items()}
        found = {role: written[name] for role, name in firsts.items() if name is not None}
        if found.get("time") in (None, found.get("clock")):
            found.pop("clock", None)
        return found

    def has_messages(self, roles: Mapping[str, str]) -> bool:
        """Whether rows with these roles are things that were said, rather than data with a remark beside it."""
        return "text" in roles and ("text" in self.named or plain(roles["text"]) not in REMARK_COLUMNS)

    def require_named(self, columns: Collection[str]) -> None:
        found = self.among(columns)
        for role, name in self.named.items():
            if role not in found:
                raise Unreadable(f'it has no column named "{name}"', Advice(f"{role}_column", tuple(columns)))

    def dated_by(self, names: Iterable[str]) -> "Columns":
        return replace(self, wanted={**self.wanted, "time": [*map(plain, names)]})
