"""Leases: locks with an expiry, kept in the database, so that a thread has one turn at a time across processes.

They expire by the database's real time, not by the mind's clock.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from wakeful.cognition.types.errors import StoreError
from wakeful.memory.db.engine import Database
from wakeful.memory.db.schema import leases
from wakeful.memory.stores.processes import has_died, this_process

LIFETIME = 30.0
"""Seconds until a lease that is not renewed expires."""
LINGER = 3.0
log = logging.getLogger("wakeful")


@dataclass(frozen=True)
class Lease:
    user: str
    name: str
    holder: str


def thread_lease(user: str, thread: str, holder: str) -> Lease:
    return Lease(user, f"thread:{thread}", holder)


class Leases:
    """A background thread renews a lease while work runs under it. An abandoned lease expires."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._held: dict[Lease, float] = {}
        self._unreleased: dict[tuple[str, str], str] = {}
        self._working: Counter[Lease] = Counter()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._renewer: threading.Thread | None = None

    def take(self, lease: Lease) -> bool:
        """Hold the lease if it is free, expired, ours already, or held by a process that has died."""
        if self._held.get(lease, 0) > time.time() + LIFETIME / 2:
            return True
        good_until = time.time() + LIFETIME
        with self._db.of(lease.user).transaction(durable=False):
            if self._holder(lease) not in (None, lease.holder):
                return False
            self.revoke(lease)
            self._db.write(
                leases.insert(), {**vars(lease), "process": this_process(), "expires": self._db.clock() + LIFETIME}
            )
        self._unreleased.pop((lease.user, lease.name), None)
        self._held[lease] = good_until
        return True

    def is_held(self, lease: Lease) -> bool:
        """Whether anyone who is alive holds the lease of that name."""
        return self._holder(lease) is not None

    def any_held(self, user: str) -> bool:
        rows = self._db.rows(leases.select().filter_by(user=user))
        return any(self.is_held(Lease(user, row.name, row.holder)) for row in rows)

    def release(self, lease: Lease) -> None:
        """If the store cannot be reached the lease runs out, and until then this process may take it again."""
        if self._held.pop(lease, None):
            try:
                with self._db.of(lease.user).transaction(durable=False):
                    self._db.write(leases.delete().filter_by(**vars(lease)))
            except StoreError as error:
                self._unreleased[lease.user, lease.name] = lease.holder
                log.warning("Could not release the lease on %s: %s", lease.name, error)

    def linger(self, lease: Lease) -> None:
        """Shorten the lease to `LINGER` seconds, for a holder that may take it again soon or may never come back."""
        with self._lock:
            is_idle = not self._working[lease] and bool(self._held.pop(lease, 0.0))
        if is_idle:
            db = self._db.of(lease.user)
            with db.transaction(durable=False):
                db.write(leases.update().filter_by(**vars(lease)).values(expires=db.clock() + LINGER))

    def revoke(self, lease: Lease) -> None:
        """Free the lease of that name, whoever holds it."""
        self._db.of(lease.user).write(leases.delete().filter_by(user=lease.user, name=lease.name))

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
        for row in self._db.rows(leases.select().filter_by(user=lease.user, name=lease.name)):
            is_given_up = self._unreleased.get((lease.user, lease.name)) == row.holder
            if not is_given_up and row.expires > self._db.clock() and not has_died(row.process):
                return str(row.holder)
        return None

    def _renew(self) -> None:
        while not self._closed.wait(LIFETIME / 6):
            with self._lock:
                due = [lease for lease in self._working if lease in self._held]
            for lease in due:
                good_until = time.time() + LIFETIME
                try:
                    renewal = leases.update().filter_by(**vars(lease)).values(expires=self._db.clock() + LIFETIME)
                    if self._db.write(renewal):  # under no user's lock, since one that is busy would hold up all
                        self._held[lease] = good_until
                except StoreError as error:
                    log.warning("Could not renew the lease on %s: %s", lease.name, error)
