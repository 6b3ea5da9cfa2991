"""Chroma in a folder of the home. It holds only ids and vectors, and can be rebuilt from SQL."""

import ctypes
import hashlib
import logging
import shutil
import stat
import sys
from collections.abc import Container, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from wakeful.cognition.types.errors import explain
from wakeful.memory.recall.embedders import Vector

if TYPE_CHECKING:
    from chromadb import Collection

log = logging.getLogger("wakeful")
# Until it syncs, Chroma keeps a second copy of each vector, in a file that never shrinks.
HNSW = {"space": "ip", "ef_search": 200, "sync_threshold": 250}
MAX_OPEN = 64
"""Each open collection costs four descriptors and 2.5 MB, and Chroma can only close them all together."""


class Chroma:
    """Two processes on one folder corrupt it, so only the holder of a file lock may open it.

    A damaged file can crash the process that loads it. So after each write the owner saves a checksum of the files'
    names, sizes and times (the seal), and a folder that does not match it is rebuilt.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = FileLock(folder.with_suffix(".lock"), blocking=False, thread_local=False)
        self._seal_file = folder.with_suffix(".seal")
        self._purge_file = folder.with_suffix(".purge")
        self._client: Any = None
        self._collections: dict[str, Collection] = {}

    def own(self) -> bool:
        """Become the owner if nobody else is."""
        if not self._lock.is_locked:
            try:
                self._lock.acquire()
            except Timeout:
                return False
        return True

    def extent(self, space: str) -> tuple[int, int]:
        """The last record that a space's collection holds, and how many vectors."""
        collection = self._collection(space)
        held = collection.count()
        self._seal()
        return int((collection.metadata or {}).get("through", 0)), held

    def add(self, space: str, ids: Sequence[str], vectors: Vector, through: int) -> None:
        collection = self._collection(space)
        for at in range(0, len(ids), 5000):
            collection.upsert(ids=list(ids[at : at + 5000]), embeddings=vectors[at : at + 5000])
        collection.modify(metadata={"through": through})
        self._seal()

    def nearest(self, space: str, vector: Vector, count: int) -> list[tuple[str, float]]:
        found = self._collection(space).query(query_embeddings=vector[None], n_results=count, include=["distances"])
        return [
            (id_, 1 - distance) for id_, distance in zip(found["ids"][0], (found["distances"] or [[]])[0], strict=True)
        ]

    def drop(self, space: str) -> None:
        self._collection(space)
        self._client.delete_collection(f"space-{space}")
        del self._collections[space]
        self._seal()

    def keep_only(self, spaces: Container[str]) -> None:
        """Drop the collections of other spaces. Chroma must be connected."""
        for held in {collection.name.removeprefix("space-") for collection in self._client.list_collections()}:
            if held not in spaces:
                self.drop(held)

    def discard(self, error: BaseException) -> None:
        log.warning("The vector index is damaged (%s) and will be rebuilt from the store.", explain(error, 160))
        self.clear()

    def clear(self) -> None:
        """Throw the whole folder away."""
        self._disconnect()
        self._remove()

    def ask_for_purge(self) -> None:
        """Have the folder thrown away: now if it is ours or nobody's, and otherwise at its owner's next use."""
        if self._folder.exists():
            self._purge_file.touch()
            was_owner = self._lock.is_locked
            if self.own():
                self.purge_if_asked()
            if not was_owner:
                self._lock.release()

    def purge_if_asked(self) -> bool:
        if asked := self._lock.is_locked and self._purge_file.exists():
            self.clear()
            self._purge_file.unlink()
        return asked

    def close(self) -> None:
        self.purge_if_asked()
        if self._client is not None:
            self._disconnect()
            self._seal()
        self._lock.release()

    def _collection(self, space: str) -> "Collection":
        if space not in self._collections and len(self._collections) >= MAX_OPEN:
            self._disconnect()
            self._seal()
            _give_memory_back()
        if self._client is None:
            import chromadb
            from chromadb.config import Settings

            if not self._seal_file.is_file() or self._seal_file.read_bytes() != self._fingerprint():
                self._remove()
            self._client = chromadb.PersistentClient(self._folder, Settings(anonymized_telemetry=False))
        if space not in self._collections:
            self._collections[space] = self._client.get_or_create_collection(
                f"space-{space}", configuration={"hnsw": HNSW}, embedding_function=None
            )
        return self._collections[space]

    def _fingerprint(self) -> bytes:
        files = {path.relative_to(self._folder).as_posix(): path.stat() for path in self._folder.rglob("*")}
        listing = sorted((name, s.st_size, s.st_mtime_ns) for name, s in files.items() if stat.S_ISREG(s.st_mode))
        return hashlib.sha256(repr(listing).encode()).hexdigest().encode()

    def _seal(self) -> None:
        self._seal_file.write_bytes(self._fingerprint())

    def _remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.unlink(missing_ok=True)

    def _disconnect(self) -> None:
        client, self._client = self._client, None
        self._collections.clear()
        if client is not None:
            client.close()


def _give_memory_back() -> None:
    """glibc keeps what closed collections have freed, in the arenas of Chroma's threads, so the process would grow."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
