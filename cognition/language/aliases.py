"""Decides which names stand for one entity: "Dana Reyes", "Dana" and "Ms Reyes"."""

from collections import defaultdict
from collections.abc import Mapping

from wakeful.cognition.language.entities import entity_key, is_common, is_name
from wakeful.cognition.language.word_classes import TITLES
from wakeful.cognition.language.words import fold

_MEN, _WOMEN = {"mr", "sir", "herr"}, {"mrs", "ms", "miss", "frau", "mme", "sra"}


def short_names(written: str) -> list[str]:
    """The keys of the first and last word of a name that could be a person's. A title is no part of it."""
    parts = _untitled(written)
    could_be = 1 < len(parts) < 5 and is_name(parts[0]) and not ("of" in parts or is_common(fold(parts[-1])))
    could_be = could_be and fold(parts[0]) not in ("new", "san", "santa", "st", "los", "las", "north", "south")
    return [key for part in (parts[0], parts[-1]) if (key := entity_key(part))] if could_be else []


def main_names(seen: Mapping[str, str], chosen: Mapping[str, str]) -> dict[str, str]:
    """For the key of each alias, the key of its entity's main name.

    `seen` are entities as they are written, by key. A short name joins a full name if it fits no other. `chosen` is
    what the user has said, which comes first. In it, a key that maps to itself is never joined.
    """
    joined = {**_guessed(seen), **chosen}

    def main(key: str, passed: frozenset[str] = frozenset()) -> str:
        return main(joined[key], passed | {key}) if key in joined and key not in passed else key

    return {key: main(key) for key in joined if main(key) != key}


def _guessed(seen: Mapping[str, str]) -> dict[str, str]:
    fits: dict[tuple[bool, str], set[str]] = defaultdict(set)
    titles: dict[str, set[str]] = defaultdict(set)
    plain = {key: entity_key(" ".join(_untitled(written))) for key, written in seen.items()}
    for key, written in seen.items():
        # "Google Calendar" is no person, if calendars are spoken of.
        if len(short := short_names(written)) == 2 and is_name(seen.get(short[1], written)):
            fits[False, short[0]].add(plain[key] if plain[key] in seen else key)
            fits[True, short[1]].add(plain[key] if plain[key] in seen else key)
        if plain[key] != key:
            titles[plain[key]].add(fold(written.split()[0]))
    found = {}
    for key, written in seen.items():
        is_titled, are_two = plain[key] != key, titles[plain[key]] & _MEN and titles[plain[key]] & _WOMEN
        is_full = is_titled and " " in plain[key] and plain[key] in seen
        full = {plain[key]} if is_full else fits[is_titled, plain[key]]
        if is_name(written) and len(full) == 1 and not (is_titled and are_two):
            (found[key],) = full
    return found


def _untitled(written: str) -> list[str]:
    first, *rest = written.split()
    return rest if rest and fold(first).rstrip(".") in TITLES else [first, *rest]
