"""The dump format: a header, a JSON line for each row, and a last line that counts the rows."""

from datetime import date
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, FiniteFloat, create_model
from sqlalchemy import JSON, Boolean, Column, ColumnElement, Date, Float, Integer, LargeBinary, Table, Text, exists

from wakeful.cognition.types.episodes import Plan
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import accept_name
from wakeful.cognition.types.metadata import accept_metadata
from wakeful.cognition.types.trace import Trace
from wakeful.cognition.types.trust import Trust
from wakeful.memory.columns import Instant
from wakeful.memory.db import schema
from wakeful.memory.db import search_schema as search

VERSION = 3

DUMPED: dict[str, Table] = {
    table.name: table
    for table in (
        *(schema.records, schema.imports, schema.tombstones, schema.claims, schema.provenance, schema.skills),
        *(schema.labels, schema.conflicts, schema.summaries, schema.rules, schema.timers, schema.goals, schema.tasks),
        *(schema.influences, schema.thoughts, schema.notices, schema.events, schema.seen, schema.episodes),
        *(schema.instructions, schema.plans, schema.journal, schema.approvals, schema.job_runs),
        *(schema.exchanges, schema.spending, schema.state, schema.pictures, schema.appointments),
        *(search.listings, search.speakers, search.mentions, search.aliases, search.links, search.uses),
        *(search.spaces, search.chunks),
    )
}
"""In the order of the file, where a row comes after all that it refers to.

The blocks, term counts, keyword index and sentence vectors are rebuilt. Credentials, pairings with their queue, and
users' addresses and sensors are left out, so that a dump gives no access.
"""

NUMBERED = (schema.records, schema.claims, schema.episodes)
"""Other rows refer to these by `seq`. In any other table it only gives an order, which the lines keep."""


class Header(BaseModel):
    format: Literal["wakeful-dump"] = "wakeful-dump"
    version: int = Field(VERSION, ge=1)
    id: str
    time: AwareDatetime
    users: list[Annotated[str, AfterValidator(lambda user: accept_name(user, "user"))]]


class DumpedTrace(Frozen):
    whole: Trace
    quotes: list[str]
    """The ids of the records whose text it holds, by which erasure finds it."""


_TYPES: dict[type, Any] = {
    Text: Annotated[str, Field(pattern=r"^[^\x00]*$")],
    Integer: Annotated[int, Field(ge=0, lt=2**53)],
    Float: FiniteFloat,
    Boolean: bool,
    Instant: AwareDatetime,
    Date: date,
    LargeBinary: bytes,
    JSON: Any,
}
_TYPES_BY_NAME: dict[str, Any] = {
    "trust": Trust,
    "trace": DumpedTrace,
    "metadata": Annotated[dict[str, Any], AfterValidator(accept_metadata)],
    "plan": Annotated[Plan, AfterValidator(Plan.model_dump)],
    "seq": Annotated[int, Field(ge=1, lt=2**53)],
}


def columns(table: Table) -> list[Column[Any]]:
    return [column for column in table.c if column.name != "seq" or table in NUMBERED]


def has_its_record(table: Table) -> ColumnElement[bool]:
    """Whether a row's `record` exists, and is its own user's."""
    return exists().where(schema.records.c.seq == table.c.record, schema.records.c.user == table.c.user)


@cache
def row_model(table: Table) -> type[BaseModel]:
    """Validates a row. A column that may be null may be left out, as it is in a dump made before it was added."""
    fields: dict[str, Any] = {}
    for column in columns(table):
        kind = _TYPES_BY_NAME.get(column.name) or _TYPES[type(column.type)]
        fields[column.name] = (kind | None, None) if column.nullable else (kind, ...)
    return create_model(table.name, __config__=ConfigDict(extra="forbid", val_json_bytes="base64"), **fields)
