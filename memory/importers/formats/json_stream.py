"""Streams the elements of large JSON exports, and tolerates their usual defects."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import IO, Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, model_validator

from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import Unreadable
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.times import read_time

_ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(?P<lone>\\ud[89a-f]\w\w)", re.IGNORECASE)


class ExportModel(BaseModel):
    """The base of models for a vendor's JSON. No vendor promises any field, so null counts as missing."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: object) -> object:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


def _time(written: object) -> datetime | None:
    try:
        return read_time(str(written), "ymd") if written else None
    except Unreadable:  # the message then takes the time of the one before it
        return None


Time = Annotated[datetime | None, BeforeValidator(_time)]
Role = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]


def keys_in(file: File, options: Options) -> set[str]:
    """The keys, at any depth, near the start of a JSON file."""
    return set(re.findall(r'(?<!\\)"(\w+)"\s*:', file.head(options.encoding)))


def elements(file: File, encoding: str, under: str) -> Iterator[Any]:
    """The elements of the array that the file is, or that it has `under` a key."""
    import ijson

    head = file.head(encoding)
    prefix = "item" if head.startswith("[") else f"{under}.item" if re.search(rf'"{under}"\s*:\s*\[', head) else ""
    count = 0
    with file.open_text(encoding) as text:
        try:
            for element in ijson.items(_RepairedJson(text), prefix):
                count += 1
                yield element
        except ijson.JSONError as error:
            where = f"after entry {count:,}" if count else "before its first entry ends"
            raise Unreadable(f"its JSON is broken or cut short {where}, and cannot be read from there") from error


class _RepairedJson:
    """JSON without lone surrogate escapes. Exports have them where an emoji was cut, and ijson stops at one."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        chunks = [self._text.read(size)]
        while "\\" in chunks[-1][-6:]:  # never stop inside an escape, or between the two of a pair
            chunks.append(self._text.read(64))
        return _ESCAPE.sub(lambda escape: "\ufffd" if escape["lone"] else escape[0], "".join(chunks)).encode()
