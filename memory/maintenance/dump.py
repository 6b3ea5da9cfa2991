"""Writes users out as JSON Lines."""

import json
import re
from base64 import urlsafe_b64encode
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import IO, Any

from pydantic import BaseModel
from sqlalchemy import Table, select, union

from wakeful.cognition.types.frozen import Frozen
from wakeful.memory.db.engine import Database
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.maintenance.dump_format import DUMPED, DumpedTrace, Header, columns, has_its_record
from wakeful.memory.maintenance.files import new_file
from wakeful.memory.stores.traces import TracePacker

_AWKWARD = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
"""These are escaped: what some readers take for the end of a line, and lone surrogates, which UTF-8 lacks."""


class Dumped(Frozen):
    path: Path
    users: list[str]
    rows: dict[str, int]
    """How many were written, by table."""
    left_out: dict[str, int]
    """What damage had made unreadable: rows whose record is gone, and traces. Normally empty."""


def every_user(db: Database) -> list[str]:
    return sorted(db.values(union(*(select(table.c.user) for table in DUMPED.values()))))


def dump(own: Scope, path: Path, *, all_users: bool) -> Dumped:
    rows: Counter[str] = Counter()
    left_out: Counter[str] = Counter()
    with new_file(path) as file, own.db.snapshot():
        users = every_user(own.db) if all_users else [own.user]
        _write(file, Header(id=new_id(), time=own.now(), users=users))
        for name, table in DUMPED.items():
            for user in users:
                for row in _rows(replace(own, user=user), table, left_out):
                    _write(file, {"table": name, "row": row})
                    rows[name] += 1
        _write(file, {"end": rows})
    return Dumped(path=path, users=users, rows=rows, left_out=left_out)


def _rows(scope: Scope, table: Table, left_out: Counter[str]) -> Iterator[dict[str, Any]]:
    query = scope.select(table, *columns(table)).order_by(*table.primary_key)
    if "record" in table.c:
        query = query.add_columns(has_its_record(table).label("sound"))
    traces = TracePacker(scope)
    for found in scope.db.stream(query):
        row = found._asdict()
        if not row.pop("sound", True):
            left_out[table.name] += 1
            continue
        if packed := row.get("trace"):
            trace = traces.unpack_or_none(packed)
            row["trace"] = trace and DumpedTrace(whole=trace, quotes=traces.quoted(packed))
            if not trace:
                left_out["traces"] += 1
        yield row


def _write(file: IO[bytes], line: object) -> None:
    text = json.dumps(line, ensure_ascii=False, default=_plain)
    file.write(_AWKWARD.sub(lambda found: json.dumps(found[0])[1:-1], text).encode() + b"\n")


def _plain(value: BaseModel | date | bytes) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    return value.isoformat() if isinstance(value, date) else urlsafe_b64encode(value).decode()
