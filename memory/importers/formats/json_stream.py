"""Streams the elements of large JSON exports, and tolerates their usual defects."""

import re
from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import chain
from typing import IO, Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, model_validator

from wakeful.cognition.types.limits import MAX_NESTING
from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import Unreadable
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.times import time_or_none

Path = tuple[str, ...]
"""The keys that lead to a value. "*" stands for each element of a list."""
_LONG_NUMBER = re.compile(r"(?<!\d)\d{2000}")
"""Under half of what is too long, since a number may lie across two reads."""
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(?P<lone>\\ud[89a-f]\w\w)", re.IGNORECASE)


class ExportModel(BaseModel):
    """The base of models for a vendor's JSON. No vendor promises any field, so null counts as missing."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: object) -> object:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


Time = Annotated[datetime | None, BeforeValidator(time_or_none)]
Role = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]


def keys_in(file: File, options: Options) -> set[str]:
    """The keys, at any depth, near the start of a JSON file."""
    return set(re.findall(r'(?<!\\)"(\w+)"\s*:', file.head(options.encoding)))


def elements(file: File, encoding: str, under: str) -> Iterator[Any]:
    """The elements of the array that the file is, or that it has `under` a key. Otherwise the file's one value."""
    rest, count = {}, 0
    for path, value in pieces(file, encoding, [("*",), (under, "*")]):
        if path[-1:] == ("*",) or not path:
            count += 1
            yield value
        else:
            rest[path[0]] = value
    if rest and not count:
        yield rest


def pieces(file: File, encoding: str, wanted: Collection[Path]) -> Iterator[tuple[Path, Any]]:
    """The values at these paths, and all that lie beside the way to them, one at a time, in the file's order."""
    import ijson

    on_the_way, count = {path[:length] for path in wanted for length in range(len(path))}, 0
    with file.open_text(encoding) as text:
        events = ijson.basic_parse(_RepairedJson(text))
        try:
            for first in events:
                for path, value in _walk(first, events, (), on_the_way):
                    count += path in wanted
                    yield path, value
        except (ijson.JSONError, ArithmeticError) as error:
            where = f"after entry {count:,}" if count else "before its first entry ends"
            raise Unreadable(f"its JSON is broken or cut short {where}, and cannot be read from there") from error


_Event = tuple[str, Any]


def _walk(first: _Event, events: Iterator[_Event], path: Path, on_the_way: set[Path]) -> Iterator[tuple[Path, Any]]:
    if path not in on_the_way or first[0] not in ("start_map", "start_array"):
        yield path, _value(first, events)
        return
    for kind, key in events:
        if kind in ("end_map", "end_array"):
            return
        inner, step = (next(events), key) if kind == "map_key" else ((kind, key), "*")
        yield from _walk(inner, events, (*path, step), on_the_way)


def _value(first: _Event, events: Iterator[_Event]) -> Any:
    import ijson

    builder, depth = ijson.ObjectBuilder(), 0
    for kind, value in chain([first], events):
        builder.event(kind, value)
        depth += (kind in ("start_map", "start_array")) - (kind in ("end_map", "end_array"))
        if not depth:
            break
        if depth > MAX_NESTING:
            raise Unreadable(f"its JSON is nested over {MAX_NESTING} deep, and cannot be read from there")
    return builder.value


class _RepairedJson:
    """JSON that ijson can take. It stops at a lone surrogate escape, which exports have where an emoji was cut."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._is_in_a_string = False

    def read(self, size: int) -> bytes:
        chunks = [self._text.read(size)]
        while "\\" in chunks[-1][-6:]:  # never stop inside an escape, or between the two of a pair
            chunks.append(self._text.read(64))
        self._refuse_long_numbers(text := "".join(chunks))
        return _ESCAPE.sub(lambda escape: "\ufffd" if escape["lone"] else escape[0], text).encode()

    def _refuse_long_numbers(self, text: str) -> None:
        """ijson crashes the process at a number with more digits than Python converts, which is 4,300."""
        between_quotes = text.replace("\\\\", "").replace('\\"', "").split('"')
        if _LONG_NUMBER.search(" ".join(between_quotes[self._is_in_a_string :: 2])):
            raise Unreadable("its JSON has a number of thousands of digits, and cannot be read from about there")
        self._is_in_a_string ^= len(between_quotes) % 2 == 0
