"""Compares a query with every one of a large set of records, from a compact copy of their vectors in memory.

It serves a user with too few or too many vectors for Chroma, or whose folder is not ready, and every filtered search.
Chroma's own filters are a hundred times slower than it is, and filtering its answer misses whatever lies behind the
records that the filter leaves out.
"""

import threading
from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from wakeful.memory.db.engine import Database
from wakeful.memory.recall import stored_vectors as stored
from wakeful.memory.recall.embedders import Vector

MAX_BYTES = 512_000_000
"""For all users together, unless one alone needs more. 100,000 vectors of 384 dimensions take 40 MB."""

Seqs = NDArray[np.int64]


@dataclass(frozen=True)
class _Block:
    """Vectors quantized to int8, each with its record, its chunk's `seq` and the scale that restores it."""

    records: Seqs
    chunks: Seqs
    rounded: NDArray[np.int8]
    scales: Vector

    @classmethod
    def of(cls, page: stored.Page) -> "_Block":
        scales = np.maximum(np.abs(page.vectors).max(axis=1), 1e-9) / 127
        rounded = np.rint(page.vectors / scales[:, None]).astype(np.int8)
        return cls(np.array(page.records), np.array(page.chunks), rounded, scales)

    def joined(self, other: "_Block") -> "_Block":
        return _Block(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def cosines(self, vector: Vector, wanted: NDArray[np.bool_] | slice) -> Vector:
        # Unlike `@`, `vecdot` does not wake OpenBLAS's threads.
        found: Vector = np.vecdot(self.rounded[wanted].astype(np.float32), vector) * self.scales[wanted]
        return found


@dataclass(frozen=True)
class _Copy:
    """The vectors of one space, up to the record `through`."""

    blocks: tuple[_Block, ...] = ()
    through: int = 0
    checksum: str = ""

    def size(self) -> int:
        return min(sum(block.rounded.nbytes for block in self.blocks) + 1000, MAX_BYTES)


class Scanner:
    """A space is copied at its first use here, so a user whom Chroma serves may never have a copy."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._copies: LRUCache[str, _Copy] = LRUCache(MAX_BYTES, _Copy.size)
        self._lock = threading.Lock()

    def nearest(self, edition: stored.Edition, vector: Vector, count: int) -> list[int]:
        """The records of the `count` nearest vectors, nearest first."""
        if not (blocks := self._current(edition).blocks):
            return []
        owners = np.concatenate([block.records for block in blocks])
        cosines = np.concatenate([block.cosines(vector, slice(None)) for block in blocks])
        near = np.flatnonzero(cosines >= np.partition(cosines, last := max(len(cosines) - count, 0))[last])
        return list(dict.fromkeys(owners[near[np.argsort(-cosines[near], kind="stable")][:count]].tolist()))

    def nearest_chunks(self, edition: stored.Edition, vector: Vector, records: Sequence[int], count: int) -> list[int]:
        """The `seq` of the `count` nearest chunks of each of the records."""
        found: list[int] = []
        for block in self._current(edition).blocks:
            if (wanted := np.isin(block.records, records)).any():
                cosines, owners, chunks = block.cosines(vector, wanted), block.records[wanted], block.chunks[wanted]
                for record in np.unique(owners):  # a record's chunks are all in one block
                    found += chunks[its := owners == record][np.argsort(-cosines[its])[:count]].tolist()
        return found

    def ranked(self, edition: stored.Edition, vector: Vector, among: Seqs | None = None) -> Seqs:
        """All the records, or those `among` some, nearest first. Rounding moves a cosine by about 0.001."""
        if not (blocks := self._current(edition).blocks):
            return np.array([], dtype=np.int64)
        owners = np.concatenate([block.records for block in blocks])
        wanted = np.full(len(owners), True) if among is None else np.isin(owners, among)
        each = np.split(wanted, np.cumsum([len(block.records) for block in blocks[:-1]], dtype=int))
        cosines = np.concatenate([block.cosines(vector, its) for block, its in zip(blocks, each, strict=True)])
        records, firsts = np.unique(owners[wanted], return_index=True)
        return records[np.argsort(-np.maximum.reduceat(cosines, firsts), kind="stable")]

    def keep_only(self, editions: Container[str]) -> None:
        with self._lock:
            for edition in [edition for edition in self._copies if edition not in editions]:
                del self._copies[edition]

    def _current(self, edition: stored.Edition) -> _Copy:
        """An edition only grows, so its copy needs only what was added since. A restored store is copied again."""
        db, space = self._db, edition.space
        with self._lock:
            copy = self._copies.get(edition.name)
        if not copy or copy.checksum != stored.checksum(db, space, copy.through):
            copy = _Copy()
        blocks, through = list(copy.blocks), copy.through
        while page := stored.page_after(db, space, through):
            block, through = _Block.of(page), page.through
            is_small = blocks and len(blocks[-1].records) < stored.PAGE // 2
            blocks.append(blocks.pop().joined(block) if is_small else block)
            if page.is_last:
                break
        if through != copy.through:
            copy = _Copy(tuple(blocks), through, stored.checksum(db, space, through))
            with self._lock:
                self._copies[edition.name] = copy
        return copy
