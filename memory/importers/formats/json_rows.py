"""Rows in JSON: an object on each line, or an array of them."""

import json
import re
from collections.abc import Iterator

from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.json_stream import elements
from wakeful.memory.importers.formats.rows import Row, items
from wakeful.memory.importers.items import Found, Unreadable, fault
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.report import Skip


def is_lines(file: File, options: Options) -> bool:
    """Programs write lines to a `.json` and arrays to a `.jsonl`, so the content decides."""
    head = file.head(options.encoding)
    if file.suffix == ".json":
        return bool(re.match(r"\{.*\}\s*[\r\n]\s*(\{|$)", head))
    return not re.match(r"\[\s*\{", head) if file.suffix in (".jsonl", ".ndjson") else head.startswith("{")


def read_lines(file: File, options: Options) -> Found:
    def rows() -> Iterator[Row | Skip]:
        with file.open_text(options.encoding) as lines:  # unlike splitlines(), it does not end a line at U+2028
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip():
                        yield _row(f"line {number}", json.loads(line.lstrip("\ufeff"), strict=False))
                except (ValueError, RecursionError):
                    yield fault(f"line {number}", Unreadable("it is not JSON"))

    yield from items(file, options, _names(rows()), rows)


def read_array(file: File, options: Options) -> Found:
    def rows() -> Iterator[Row | Skip]:
        try:
            for number, element in enumerate(elements(file, options.encoding, "messages"), 1):
                yield _row(f"entry {number}", element)
        except Unreadable as error:  # the entries before the damage still count
            yield fault("", error)

    yield from items(file, options, _names(rows()), rows)


def _names(rows: Iterator[Row | Skip]) -> list[str]:
    """There is no header, so a column is missing only if no row has it."""
    return list({name: None for row in rows if not isinstance(row, Skip) for name in row[1]})


def _row(place: str, given: object) -> Row | Skip:
    if not isinstance(given, dict):
        return fault(place, Unreadable("it is not a JSON object"))
    return place, dict(_cells(given, ""))


def _cells(value: object, name: str) -> Iterator[tuple[str, str]]:
    """What lies in an inner object is named as in message.content. A list is text in blocks."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _cells(inner, f"{name}.{key}" if name else key)
    elif isinstance(value, list):
        blocks = (block.get("text") if isinstance(block, dict) else block for block in value)
        yield name, "\n".join(block for block in blocks if isinstance(block, str))
    else:
        yield name, "" if value is None else str(value)
