"""One user's vectors in a Chroma folder of their own. It holds only ids and vectors, and can be rebuilt from SQL."""

import ctypes
import hashlib
import shutil
import stat
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wakeful.memory.recall.embedders import Vector
from wakeful.memory.recall.stored_vectors import Page

if TYPE_CHECKING:
    from chromadb import Collection

HNSW = {"space": "ip", "ef_search": 200, "sync_threshold": 1000}
SEAL = "seal"


class Chroma:
    """Chroma only marks what it deletes, so a folder is never changed but by adding to it, or by throwing it away.

    A damaged file can crash the process that loads it. So after each write a checksum of the files' names, sizes and
    times (the seal) is saved, and a folder that does not match it is thrown away.
    """

    def __init__(self, folder: Path) -> None:
        self.last_used = 0.0
        """On the monotonic clock, and 0 while it is closed."""
        self._folder = folder
        self._lock = threading.RLock()
        self._through: int | None = None
        self._client: Any = None
        self._opened: Collection | None = None

    def through(self, count_through: Callable[[int], int]) -> int:
        """The last record that it holds. If its number of vectors differs from SQL's, it is cleared first."""
        if (known := self._through) is not None:
            return known
        with self._lock:
            through, held = self.extent()
            if held != count_through(through):
                self.clear()
                through = 0
            self._through = through
            return through

    def extent(self) -> tuple[int, int]:
        """The last record that it says it holds, and how many vectors."""
        with self._lock:
            if not self._folder.exists():
                return 0, 0
            collection = self._collection()
            held = collection.count()
            self._seal()
            return int((collection.metadata or {}).get("through", 0)), held

    def add(self, page: Page, after: int) -> None:
        """The page is skipped if the folder no longer ends at `after`, having been cleared or closed."""
        with self._lock:
            if self._through == after:
                collection = self._collection()
                collection.upsert(ids=page.ids, embeddings=page.vectors)
                collection.modify(metadata={"through": page.through})
                self._seal()
                self._through = page.through

    def nearest(self, vector: Vector, count: int) -> dict[str, float]:
        with self._lock:
            found = self._collection().query(query_embeddings=vector[None], n_results=count, include=["distances"])
        distances = (found["distances"] or [[]])[0]
        return {id_: 1 - distance for id_, distance in zip(found["ids"][0], distances, strict=True)}

    def clear(self) -> None:
        with self._lock:
            self._disconnect()
            remove(self._folder)
            self._through = None

    def close(self) -> None:
        """It opens again at its next use."""
        with self._lock:
            if self._disconnect() and self._folder.is_dir():
                self._seal()
            self._through = None

    def _collection(self) -> "Collection":
        if self._opened is None:
            import chromadb
            from chromadb.config import Settings

            seal = self._folder / SEAL
            if not seal.is_file() or seal.read_bytes() != self._fingerprint():
                remove(self._folder)
            self._client = chromadb.PersistentClient(self._folder, Settings(anonymized_telemetry=False))
            self._opened = self._client.get_or_create_collection(
                "vectors", configuration={"hnsw": HNSW}, embedding_function=None
            )
        self.last_used = time.monotonic()
        return self._opened

    def _fingerprint(self) -> bytes:
        files = {path.relative_to(self._folder).as_posix(): path.stat() for path in self._folder.rglob("*")}
        files.pop(SEAL, None)
        listing = sorted((name, s.st_size, s.st_mtime_ns) for name, s in files.items() if stat.S_ISREG(s.st_mode))
        return hashlib.sha256(repr(listing).encode()).hexdigest().encode()

    def _seal(self) -> None:
        (self._folder / SEAL).write_bytes(self._fingerprint())

    def _disconnect(self) -> bool:
        client, self._client, self._opened, self.last_used = self._client, None, None, 0.0
        if client is not None:
            client.close()
            _give_memory_back()
        return client is not None


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _give_memory_back() -> None:
    """glibc keeps what closed collections have freed, in the arenas of Chroma's threads, so the process would grow."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
