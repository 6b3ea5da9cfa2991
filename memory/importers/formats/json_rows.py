"""Rows in JSON: an object on each line, an array of them, or an object that holds such an array."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from wakeful.cognition.types.limits import MAX_NESTING
from wakeful.memory.importers.advice import Advice
from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.columns import Columns
from wakeful.memory.importers.formats.json_stream import Path, keys_in, pieces
from wakeful.memory.importers.formats.rows import Row, RowReader
from wakeful.memory.importers.items import Found, Skipped, Unreadable, excerpt, fault, left_out
from wakeful.memory.importers.kinds import READ
from wakeful.memory.importers.options import Options

MAX_LISTS = 20
"""An object with more is one row, since the file is read again for each list."""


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
                except RecursionError:
                    yield fault(f"line {number}", Unreadable(f"its JSON is nested over {MAX_NESTING} deep"))
                except ValueError:
                    yield fault(f"line {number}", Unreadable("it is not JSON"))

    yield from RowReader(options).read(rows, file.path.name)


def read_array(file: File, options: Options) -> Found:
    def rows(path: Path) -> Iterator[Row | Skipped]:
        number, noun = 0, f"{path[0]}, entry" if len(paths) > 1 else "entry"
        try:
            for at, value in pieces(file, options.encoding, paths):
                if at == path:
                    number += 1
                    yield _row(f"{noun} {number}", value)
        except Unreadable as error:  # the entries before the damage still count
            yield fault("", error)

    is_array = file.head(options.encoding).startswith("[")
    paths, beside = ([("*",)], {}) if is_array else _lists_in_object(file, options)
    reader = RowReader(options)
    for path in paths:
        yield from reader.read(partial(rows, path), file.path.name)
    if not (beside := {name: value for name, value in beside.items() if value}):
        return
    if ("messages", "*") not in paths and any(" " in value for value in beside.values()):
        unnamed = RowReader(Options(date_order=options.date_order))  # the options name the columns of the lists
        yield from unnamed.read(lambda: iter([("what stands beside the lists", beside)]), file.path.name)
    else:  # such as a count, or a chat's name
        yield left_out(excerpt(", ".join(beside), 200), "it stands beside the list of rows")


def _lists_in_object(file: File, options: Options) -> tuple[list[Path], dict[str, str]]:
    """The paths of the rows, and the cells that stand beside them. An object that has a text is itself the one row."""
    lengths, beside = Counter[str](), dict[str, str]()
    # A list whose key is not near the start of the file comes whole.
    found = pieces(file, options.encoding, [(key, "*") for key in keys_in(file, options)])
    try:
        for number, (path, value) in enumerate(found):
            if path[1:] == ("*",) and isinstance(value, dict):
                lengths[path[0]] += 1
            elif len(path) == 1 and isinstance(value, list) and value and all(isinstance(one, dict) for one in value):
                lengths[path[0]] += len(value)
            else:
                beside.update(cells_of(value, f"{path[0]}.{number}" if path[1:] == ("*",) else ".".join(path)))
    except Unreadable:
        if not lengths:  # otherwise reading the rows reports it
            raise
    has_text = "text" in Columns.of(options).among([*(name.partition(".")[0] for name in beside), *beside, *lengths])
    if "messages" in lengths:
        return [("messages", "*")], beside | dict.fromkeys(lengths.keys() - {"messages"}, "a list")
    if has_text or len(lengths) > MAX_LISTS or (options.format and not lengths):
        return [()], {}
    if not lengths:
        reason = (
            f"it seems to be JSON with no list of rows, such as a program's settings. {READ}. To keep it as one record"
        )
        raise Unreadable(reason, Advice("format", ("json",), alone=True))
    return [(key, "*") for key in lengths], beside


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
