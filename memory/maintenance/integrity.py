"""Looks for damage: in the files, between the tables, and in the indexes that SQL holds."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import Select, Text, cast, exists, func, select

from wakeful.cognition.types.errors import StoreError
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.tasks import NO_GOAL
from wakeful.memory.db import sqlite
from wakeful.memory.db.checkpoints import CHECKPOINTS
from wakeful.memory.db.engine import Database
from wakeful.memory.db.schema import claims, episodes, goals, provenance, tasks
from wakeful.memory.db.scope import Scope
from wakeful.memory.db.search_schema import chunks, corpora, listings, spaces
from wakeful.memory.erasure.scrub import users_with_pending_erasure
from wakeful.memory.maintenance import sqlite_files
from wakeful.memory.maintenance.dump_format import DUMPED, has_its_record
from wakeful.memory.stores.traces import TracePacker

RESTORE = "Stop every process, and run `wakeful db restore --force` with one of `wakeful db backups`."
_RELOAD = "Restore a backup, or keep what is undamaged: `wakeful db dump --all-users`, and `load` in a new home."
_REINDEX = "Run `wakeful db reindex`."
_SCRUB = "Stop any long read of the store, make room on the disk, and open the home again."
_DELETE = f"Stop every process and delete {CHECKPOINTS}. A turn that waits for approval goes on from the store."

Part = Literal["store", "checkpoints", "references", "traces", "keywords", "vectors", "erasure"]


class Problem(Frozen):
    part: Part
    detail: str
    advice: str


def check(scope: Scope) -> list[Problem]:
    """Covers every user, and changes nothing."""
    db = scope.db
    problems = list(_in_files(db, db.path) if db.path else _on_server(db))
    if any(problem.part != "checkpoints" for problem in problems):
        return problems  # nothing read from it could be believed
    with db.snapshot():
        for part, what, query in _faults(scope):
            if found := db.value(select(func.count()).select_from(query.subquery())):
                advice = _REINDEX if part == "vectors" else _RELOAD
                problems.append(Problem(part=part, detail=f"{what}: {found:,}", advice=advice))
        if found := len(db.values(users_with_pending_erasure())):
            problems.append(
                Problem(part="erasure", detail=f"erasures whose bytes may remain: {found:,}", advice=_SCRUB)
            )
        if found := _unreadable_traces(scope):
            problems.append(Problem(part="traces", detail=f"traces that cannot be read: {found:,}", advice=_RELOAD))
    return problems


def _in_files(db: Database, path: Path) -> Iterator[Problem]:
    if fault := sqlite_files.damage(path):
        yield Problem(part="store", detail=fault, advice=RESTORE)
        return
    if (checkpoints := path.with_name(CHECKPOINTS)).exists() and (fault := sqlite_files.damage(checkpoints)):
        yield Problem(part="checkpoints", detail=fault, advice=_DELETE)
    try:
        with db.transaction() as connection:
            sqlite.verify_keyword_index(connection)
    except StoreError as error:
        yield Problem(part="keywords", detail=str(error), advice=_RELOAD)


def _on_server(db: Database) -> Iterator[Problem]:
    if (verdict := db.integrity()) != "ok":
        yield Problem(part="store", detail=verdict, advice="Run REINDEX SCHEMA wakeful_store in Postgres.")


def _faults(scope: Scope) -> Iterator[tuple[Part, str, Select[*tuple[Any, ...]]]]:
    """Queries that find nothing in an undamaged store."""
    for name, table in DUMPED.items():
        if "record" in table.c:
            part: Part = "vectors" if table is chunks else "references"
            yield part, f"rows of {name} whose record is gone", select(table.c.user).where(~has_its_record(table))
    claimed = provenance.c.item.in_(select(cast(claims.c.seq, Text)))
    yield (
        "references",
        "sources of a claim that is gone",
        select(provenance).where(provenance.c.kind == "claim", ~claimed),
    )
    has_goal = exists().where(goals.c.user == tasks.c.user, goals.c.id == tasks.c.goal)
    yield "references", "tasks whose goal is gone", select(tasks).where(tasks.c.goal != NO_GOAL, ~has_goal)

    indexed, listed = scope.db.dialect.indexed(), select(listings.c.record)
    yield "keywords", "records missing from the keyword index", listed.where(listings.c.record.not_in(indexed))
    yield "keywords", "keyword entries with no record", indexed.where(indexed.selected_columns[0].not_in(listed))
    counted = select(func.count()).where(listings.c.user == corpora.c.user).scalar_subquery()
    yield "keywords", "users whose records are miscounted", select(corpora).where(corpora.c.records != counted)

    embedded = exists().where(chunks.c.space == spaces.c.id, chunks.c.record == listings.c.record)
    passed = listed.join(spaces, spaces.c.user == listings.c.user).where(listings.c.record <= spaces.c.through)
    yield "vectors", "records whose vectors are gone", passed.where(~embedded)
    vectors = select(chunks.c.seq).join(spaces, spaces.c.id == chunks.c.space)
    yield (
        "vectors",
        "vectors of the wrong size",
        vectors.where(func.length(chunks.c.vector) != func.length(spaces.c.probe)),
    )


def _unreadable_traces(scope: Scope) -> int:
    rows = scope.db.stream(select(*episodes.c["user", "trace"]).where(episodes.c.trace.is_not(None)))
    return sum(TracePacker(replace(scope, user=row.user)).unpack_or_none(row.trace) is None for row in rows)
