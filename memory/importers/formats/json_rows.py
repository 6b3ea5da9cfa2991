"""Rows in JSON: an object on each line, an array of them, or an object that holds such an array."""

import json
import re
from collections import Counter
from collections.abc import Iterator

from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.columns import Columns
from wakeful.memory.importers.formats.json_stream import Path, keys_in, pieces
from wakeful.memory.importers.formats.rows import Row, RowReader
from wakeful.memory.importers.items import Found, Skipped, Unreadable, excerpt, fault, left_out
from wakeful.memory.importers.kinds import READ
from wakeful.memory.importers.options import Options


def is_lines(file: File, options: Options) -> bool:
    """Programs write lines to a `.json` and arrays to a `.jsonl`, so the content decides."""
    head = file.head(options.encoding)
    if file.suffix == ".json":
        first, second, *_ = [*filter(None, map(str.strip, re.split(r"[\r\n]", head))), "", ""]
        return first.startswith("{") and first.endswith("}") and second.startswith("{")
    return not re.match(r"\[\s*\{", head) if file.suffix in (".jsonl", ".ndjson") else head.startswith("{")


def read_lines(file: File, options: Options) -> Found:
    def rows() -> Iterator[Row | Skipped]:
        with file.open_text(options.encoding) as lines:  # unlike splitlines(), it does not end a line at U+2028
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip():
                        yield _row(f"line {number}", json.loads(line.lstrip("\ufeff"), strict=False))
                except (ValueError, RecursionError):
                    yield fault(f"line {number}", Unreadable("it is not JSON"))

    yield from RowReader(options).read(rows, file.path.name)


def read_array(file: File, options: Options) -> Found:
    is_array = file.head(options.encoding).startswith("[")
    path = ("*",) if is_array else _path_of_rows(file, options)
    beside: dict[str, None] = {}

    def rows() -> Iterator[Row | Skipped]:
        number = 0
        try:
            for at, value in pieces(file, options.encoding, [path]):
                if at == path:
                    number += 1
                    yield _row(f"entry {number}", value)
                elif value not in (None, "", [], {}):
                    beside[".".join(at)] = None
        except Unreadable as error:  # the entries before the damage still count
            yield fault("", error)

    yield from RowReader(options).read(rows, file.path.name)
    if beside:
        yield left_out(excerpt(", ".join(beside), 200), f'it stands beside the list of rows, which is "{path[0]}"')


def _path_of_rows(file: File, options: Options) -> Path:
    """In an object: "messages", or the object itself if it has a text, or else its longest list of objects."""
    lengths, names = Counter[str](), dict[str, str]()
    try:
        for path, value in pieces(file, options.encoding, [(key, "*") for key in keys_in(file, options)]):
            if path[1:] == ("*",) or isinstance(value, list):  # a list whose key was not in the file's head comes whole
                lengths[path[0]] += sum(isinstance(entry, dict) for entry in (value if len(path) == 1 else [value]))
                names[path[0]] = ""
            else:
                names.update(cells_of(value, ".".join(path)))
    except Unreadable:
        if not +lengths:  # otherwise reading the rows reports it
            raise
    if lengths["messages"]:
        return "messages", "*"
    if "text" in Columns.of(options).among(names):
        return ()
    if not +lengths:
        raise Unreadable(f"it seems to be JSON with no list of rows, such as a program's settings. {READ}")
    return lengths.most_common(1)[0][0], "*"


def _row(place: str, given: object) -> Row | Skipped:
    if not isinstance(given, dict):
        return fault(place, Unreadable("it is not a JSON object"))
    return place, dict(cells_of(given))


def cells_of(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    """What lies in an inner object is named as in message.content. The texts in a list are joined, as blocks are."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from cells_of(inner, f"{name}.{key}" if name else key)
    elif isinstance(value, list):
        blocks = [block.get("text") if isinstance(block, dict) else block for block in value]
        yield name, "\n".join(block for block in blocks if isinstance(block, str))
        for number, (whole, block) in enumerate(zip(value, blocks, strict=True), 1):
            if not isinstance(block, str):
                yield from cells_of(whole, f"{name}.{number}")
            elif isinstance(whole, dict):
                yield from cells_of({k: v for k, v in whole.items() if k not in ("text", "type")}, f"{name}.{number}")
    else:
        yield name, "" if value is None else str(value)
