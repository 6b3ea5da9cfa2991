"""Leases keep one turn per thread, whatever the number of processes. They run on real time."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import bindparam

from wakeful.cognition.errors import StoreError
from wakeful.memory.database import Database
from wakeful.memory.prepared import Prepared
from wakeful.memory.processes import has_died, this_process
from wakeful.memory.schema import leases

LIFETIME = 30.0
log = logging.getLogger("wakeful")


_named = leases.c.user == bindparam("user"), leases.c.name == bindparam("name")
_HOLDER = Prepared(leases.select().where(*_named))
_RELEASE = Prepared(leases.delete().where(*_named, leases.c.holder == bindparam("holder")))
_REVOKE = Prepared(leases.delete().where(*_named))
_TAKE = Prepared(leases.insert())


@dataclass(frozen=True)
class Lease:
    user: str
    name: str
    holder: str


def thread_lease(user: str, thread: str, holder: str) -> Lease:
    return Lease(user, f"thread:{thread}", holder)


class Leases:
    """A lease is renewed only while work is being done under it, so one that is abandoned runs out."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._held: dict[Lease, float] = {}
        self._working: Counter[Lease] = Counter()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._renewer: threading.Thread | None = None

    def take(self, lease: Lease) -> bool:
        """Hold the lease if it is free, expired, ours already, or held by a process that has died."""
        if self._held.get(lease, 0) > time.time() + LIFETIME / 2:
            return True
        with self._db.transaction(durable=False):
            if self._holder(lease) not in (None, lease.holder):
                return False
            expires = time.time() + LIFETIME
            self.revoke(lease)
            self._db.change(_TAKE, {**vars(lease), "process": this_process(), "expires": expires})
        self._held[lease] = expires
        return True

    def is_held(self, lease: Lease) -> bool:
        """Whether anyone who is alive holds the lease of that name."""
        return self._holder(lease) is not None

    def release(self, lease: Lease) -> None:
        if self._held.pop(lease, None):
            with self._db.transaction(durable=False):
                self._db.change(_RELEASE, vars(lease))

    def revoke(self, lease: Lease) -> None:
        """Free the lease of that name, whoever holds it."""
        self._db.change(_REVOKE, vars(lease))

    @contextmanager
    def renewing(self, lease: Lease) -> Iterator[None]:
        with self._lock:
            self._working[lease] += 1
            if self._renewer is None:
                self._renewer = threading.Thread(target=self._renew, name="wakeful-leases", daemon=True)
                self._renewer.start()
        try:
            yield
        finally:
            with self._lock:
                self._working -= Counter([lease])

    def close(self) -> None:
        self._closed.set()
        if self._renewer:
            self._renewer.join()
        for lease in list(self._held):
            self.release(lease)

    def _holder(self, lease: Lease) -> str | None:
        rows = self._db.read(_HOLDER, **vars(lease))
        return next((row.holder for row in rows if row.expires > time.time() and not has_died(row.process)), None)

    def _renew(self) -> None:
        while not self._closed.wait(LIFETIME / 6):
            with self._lock:
                due = [lease for lease in self._working if lease in self._held]
            for lease in due:
                expires = time.time() + LIFETIME
                try:
                    if self._db.write(leases.update().filter_by(**vars(lease)).values(expires=expires)):
                        self._held[lease] = expires
                except StoreError as error:
                    log.warning("Could not renew the lease on %s: %s", lease.name, error)
