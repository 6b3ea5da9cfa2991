"""Opens the database, migrates it, and runs statements."""

import copy
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from filelock import FileLock
from sqlalchemy import Column, Connection, Engine, Executable, Row, Select
from sqlalchemy.exc import DBAPIError, PendingRollbackError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from wakeful.cognition.types.errors import SettingsError, StoreError, explain
from wakeful.memory.db import sqlite
from wakeful.memory.db.addresses import PostgresAddress
from wakeful.memory.db.dialect import Dialect
from wakeful.memory.db.schema import REVISION
from wakeful.memory.db.user_locks import UserLocks
from wakeful.memory.db.wake_ups import may_make_work, wake_up

if TYPE_CHECKING:
    from alembic.config import Config

PAUSE = 0.02
Parameters = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None


class _Current(threading.local):
    """The calling thread's open transaction."""

    def __init__(self) -> None:
        self.connection: Connection | None = None
        self.after_commit: list[Callable[[], None]] = []
        self.changed: set[str] = set()
        """The users whose rows it has changed."""


class Database:
    """Statements run in the calling thread's open transaction, or else each in its own.

    The transactions of one user run one at a time, so what one has read still holds when it writes. On SQLite, other
    users wait from a transaction's first write to its commit, so work that takes time belongs before that write.
    """

    def __init__(self, place: Path | PostgresAddress, before_migrating: Callable[[], object] = lambda: None) -> None:
        self.path = place if isinstance(place, Path) else None
        """The SQLite file, or None for Postgres."""
        self.migrated_from: str | None = None
        """The revision that the store had, if opening it ran a migration."""
        self.dialect, self._engine = _open(place)
        self.user = ""
        """Whose write lock its transactions take."""
        self._current = _Current()
        self._locks = UserLocks(self.path.with_name("locks")) if self.path else None
        self._closed = threading.Event()
        self._listeners: list[threading.Event] = []
        try:
            # SQLite does not wait for its lock when two processes switch a new file to WAL together.
            with FileLock(self.path.with_suffix(".lock")) if self.path else nullcontext():
                self._migrate(before_migrating)
        except BaseException:
            self.close()
            raise

    def of(self, user: str) -> Self:
        """A view of the same database whose transactions take that user's write lock."""
        view = copy.copy(self)
        view.user = user
        return view

    def close(self) -> None:
        self._closed.set()
        self._engine.dispose()

    def require_open(self) -> None:
        if self._closed.is_set():
            raise StoreError("This mind is closed. Open a new one.")

    def is_in_transaction(self) -> bool:
        return self._current.connection is not None

    @contextmanager
    def transaction(
        self, *, durable: bool = True, exclusive: bool = False, lock_timeout: float | None = None
    ) -> Iterator[Connection]:
        """Commit all that is written inside, or none of it. Transactions nest.

        One that is not `durable` does not wait for the disk. It survives a killed process, but perhaps no power cut.
        One that writes for several users must be `exclusive`. A user whose rows it changes becomes due for a heartbeat.
        With `lock_timeout`, it waits at most that many seconds for other writers.
        """
        if current := self._current.connection:
            yield current
            return
        with ExitStack() as held:
            connection = held.enter_context(self.connection())
            if self._locks and self.user and not exclusive:
                held.enter_context(self._locks.holding(self.user, lock_timeout or sqlite.BUSY_SECONDS))
            if lock_timeout:
                held.enter_context(self.dialect.lock_timeout(connection, lock_timeout))
            self.dialect.begin_writing(connection, None if exclusive else self.user, durable=durable)
            self._current.connection, self._current.after_commit = connection, []
            changed = self._current.changed = set[str]()
            try:
                yield connection
                if changed:
                    wake_up(connection, changed)
                connection.commit()
            finally:
                self._current.connection = None
        for listener in self._listeners if changed else ():
            listener.set()
        for work in self._current.after_commit:
            work()

    def long_change(self) -> AbstractContextManager[object]:
        """Keep the user's other writers out, while any number of transactions run inside.

        On SQLite each commits by itself, so that other users can write between them. On Postgres they commit as one.
        """
        return self._locks.holding(self.user) if self._locks else self.transaction()

    def is_in_a_long_change(self) -> bool:
        """Whether another thread or process is inside `long_change`. False on Postgres, where it is uncommitted."""
        return bool(self._locks and not self._locks.is_free(self.user))

    def give_way(self) -> None:
        """Let other users write, between two transactions of long work."""
        if self.path and not self.is_in_transaction():
            time.sleep(PAUSE)  # SQLite keeps no queue: a writer that waits only tries again now and then

    def holds_up_others(self) -> bool:
        """Whether other users must wait for the transaction that this thread has open, once it writes."""
        return bool(self.path) and self.is_in_transaction()

    def wake(self) -> None:
        """Make the user due for a heartbeat, when the open transaction is committed."""
        if self.user:
            self._current.changed.add(self.user)

    @contextmanager
    def waking(self, listener: threading.Event) -> Iterator[None]:
        """Set the event whenever this process makes a user due."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    def after_commit(self, work: Callable[[], None]) -> None:
        """Run `work` once the open transaction has been committed, or now if none is open."""
        if self.is_in_transaction():
            self._current.after_commit.append(work)
        else:
            work()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """All that is read inside sees the store at one instant. Writers do not wait."""
        if self.is_in_transaction():
            yield
            return
        with self.connection() as connection:
            self.dialect.begin_reading(connection)
            self._current.connection = connection
            try:
                yield
            finally:
                self._current.connection = None

    def stream(self, statement: Executable) -> Iterator[Row[*tuple[Any, ...]]]:
        """Rows, with only a few in memory at a time."""
        with (
            self.connection() as connection,
            connection.execute(statement, execution_options={"yield_per": 16}) as rows,
        ):
            yield from rows

    def paged(self, query: Select[*tuple[Any, ...]], seq: Column[int], size: int) -> Iterator[Row[*tuple[Any, ...]]]:
        """Rows in the order of their `seq`. Unlike `stream` it holds no cursor, so the reader may write meanwhile."""
        after = 0
        while page := self.rows(query.where(seq > after).order_by(seq).limit(size)):
            yield from page
            after = page[-1].seq

    def rows(self, statement: Executable) -> Sequence[Row[*tuple[Any, ...]]]:
        with self.connection() as connection:
            return connection.execute(statement).all()

    def row(self, statement: Executable) -> Row[*tuple[Any, ...]] | None:
        return next(iter(self.rows(statement)), None)

    def values(self, statement: Executable) -> list[Any]:
        return [row[0] for row in self.rows(statement)]

    def value(self, statement: Executable) -> Any:
        return next(iter(self.values(statement)), None)

    def write(self, statement: Executable, parameters: Parameters = None) -> int:
        """Run a statement, once for each set of parameters, and count the rows that it changed."""
        if parameters == []:
            return 0
        with self.transaction() as connection:
            count = connection.execute(statement, parameters, execution_options={"preserve_rowcount": True}).rowcount
            if count and may_make_work(statement):
                self.wake()
            return count

    def is_reachable(self) -> bool:
        try:
            with self.connection() as connection:
                return bool(self.dialect.revision(connection))
        except StoreError:
            return False

    def clock(self) -> float:
        """Real time, as every process that uses the database reads it."""
        with self.connection() as connection:
            return self.dialect.clock(connection)

    def definition(self) -> str:
        with self.connection() as connection:
            return self.dialect.definition(connection)

    def scrub(self) -> None:
        """Leave no copy of any deleted row in the database's files."""
        with self.connection() as connection:
            self.dialect.scrub(connection)

    def integrity(self) -> str:
        """The result of the database's own integrity check: "ok", or the first damage found."""
        with self.connection() as connection:
            return self.dialect.integrity(connection)

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        self.require_open()
        if current := self._current.connection:
            yield current
            return
        try:
            with self._engine.connect() as connection:
                yield connection
        except (DBAPIError, PendingRollbackError, PoolTimeout, self.dialect.Error) as error:
            raise self._unusable(getattr(error, "orig", error)) from error

    def _unusable(self, error: Exception) -> StoreError:
        if self.path:
            return StoreError(f"Cannot use the store {self.path}: {sqlite.reason(error)}.")
        if isinstance(error, PoolTimeout):
            return StoreError("Every connection to Postgres stayed busy. Try again, or raise database_connections.")
        reason = str(error).partition("\n")[0].rstrip(".")  # the lines after it may quote a row
        return StoreError(f"Cannot use the Postgres store: {reason}. Check the server and WAKEFUL_DATABASE_URL.")

    def _migrate(self, before_migrating: Callable[[], object]) -> None:
        if (found := self._revision()) == REVISION:
            return
        if found:
            before_migrating()
            if self.path:
                with self.connection() as connection:  # an earlier release may have run without `secure_delete`
                    connection.exec_driver_sql("VACUUM")
        from alembic import command

        config = _alembic_config()
        with _alembic, self.transaction(exclusive=True) as connection:
            if (found := self._revision()) == REVISION:  # another machine was quicker
                return
            if not self.path:
                from wakeful.memory.db.postgres import create_schema

                create_schema(connection)
            config.attributes.update(connection=connection, dialect=self.dialect)
            command.upgrade(config, "head")
        self.migrated_from = found

    def _revision(self) -> str | None:
        with self.connection() as connection:
            found = self.dialect.revision(connection)
        if found and found != REVISION and not is_known(found):
            where = self.path or "in Postgres"
            raise StoreError(f"The store {where} is from a newer version of Wakeful. Upgrade Wakeful to open it.")
        return found


def _open(place: Path | PostgresAddress) -> tuple[Dialect, Engine]:
    if isinstance(place, Path):
        return sqlite, sqlite.open_engine(place)
    try:
        import langgraph.checkpoint.postgres  # noqa: F401 (fail now if it is missing, not in the first turn)

        from wakeful.memory.db import postgres
    except ImportError as error:
        raise SettingsError(
            f"WAKEFUL_DATABASE_URL needs Wakeful's postgres extra ({explain(error, 80)}). "
            "In its folder, run: pip install '.[postgres]'"
        ) from error
    return postgres, postgres.open_engine(place.url, place.connections)


def is_known(revision: str) -> bool:
    """Whether this version of Wakeful has the migration."""
    from alembic.script import ScriptDirectory

    return revision in {script.revision for script in ScriptDirectory.from_config(_alembic_config()).walk_revisions()}


def _alembic_config() -> "Config":
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


_alembic = threading.Lock()  # Alembic keeps its context in a global
