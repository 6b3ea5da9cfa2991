"""Prunes old traces. An episode's message, reply and sources stay."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from more_itertools import chunked
from sqlalchemy import Row

from wakeful.memory.db.schema import blocks, episodes
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.episodes import PRUNED_THROUGH, drop_unused_instructions
from wakeful.memory.stores.state import State
from wakeful.memory.stores.traces import TracePacker, blocks_named

PAGE = 200


def prune_traces(scope: Scope, days: int) -> tuple[int, int]:
    """Delete old traces and the shared blocks that no trace needs, and return both counts."""
    old = list(_older_than(scope, timedelta(days=days))) if days else []
    state = State(scope)
    for page in chunked(old, PAGE):
        with scope.db.transaction():
            scope.db.write(scope.update(episodes).where(episodes.c.seq.in_(page)).values(trace=None))
            state.set_bookmark(PRUNED_THROUGH, max(page[-1], state.bookmark(PRUNED_THROUGH)))
    if old:
        drop_unused_instructions(scope)
    if not _unused_blocks(scope):
        return len(old), 0
    with scope.db.transaction():  # look again, now that no turn can take a block up meanwhile
        return len(old), scope.db.write(scope.delete(blocks).where(blocks.c.digest.in_(_unused_blocks(scope))))


def next_pruning(scope: Scope, days: int) -> datetime | None:
    """When the oldest trace will be old enough to prune."""
    traces = (TracePacker(scope).unpack_or_none(row.trace) for row in _traced(scope, page=1) if row.finished)
    oldest = next(filter(None, traces), None) if days else None
    return oldest.time + timedelta(days=days) if oldest else None


def _older_than(scope: Scope, age: timedelta) -> Iterator[int]:
    """Episodes are stored in the order that they began, so the first young one ends the search."""
    traces, now = TracePacker(scope), scope.now()
    for row in _traced(scope):
        if row.finished and (trace := traces.unpack_or_none(row.trace)):
            if now - trace.time > age:
                yield row.seq
            elif trace.time <= now:  # one that a wrong clock has dated says nothing of those after it
                return


def _unused_blocks(scope: Scope) -> set[str]:
    unused = set(scope.db.values(scope.select(blocks, blocks.c.digest)))
    for row in _traced(scope):
        unused -= blocks_named(row.trace, unused)
        if not unused:
            break
    return unused


def _traced(scope: Scope, page: int = PAGE) -> Iterator[Row[*tuple[Any, ...]]]:
    query = scope.select(episodes, *episodes.c["seq", "finished", "trace"]).where(episodes.c.trace.is_not(None))
    return scope.db.paged(query, episodes.c.seq, page)
