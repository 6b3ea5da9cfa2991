"""Opens the database, migrates it, and runs statements."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock
from sqlalchemy import Connection, Executable, Row, Text, column, inspect, select, table
from sqlalchemy.exc import DBAPIError

from wakeful.cognition.errors import StoreError, explain
from wakeful.memory import sqlite
from wakeful.memory.prepared import Prepared
from wakeful.memory.schema import REVISION

if TYPE_CHECKING:
    from alembic.config import Config

Parameters = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None
_REVISION = select(column("version_num", Text)).select_from(table("alembic_version"))


class Database:
    """Statements run in the calling thread's open transaction, or else each in its own."""

    def __init__(self, path: Path, before_migrating: Callable[[], object] = lambda: None) -> None:
        self.path = path
        self.migrated_from: str | None = None
        """The older revision that this opening found, if it did."""
        self.dialect = sqlite
        self._engine = sqlite.open_engine(path)
        self._current = threading.local()
        self._closed = False
        try:
            # SQLite does not wait for its lock when two processes switch a new file to WAL together.
            with FileLock(path.with_suffix(".lock")):
                self._migrate(before_migrating)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._closed = True
        self._engine.dispose()

    def require_open(self) -> None:
        if self._closed:
            raise StoreError("This mind is closed. Open a new one.")

    @contextmanager
    def transaction(self, *, durable: bool = True) -> Iterator[Connection]:
        """Commit all that is written inside, or none of it. Transactions nest.

        One that is not `durable` does not wait for the disk. It survives a killed process, but perhaps no power cut.
        """
        if current := getattr(self._current, "connection", None):
            yield current
            return
        with self._connection() as connection:
            self.dialect.begin_writing(connection, durable=durable)
            self._current.connection, self._current.afterwards = connection, []
            try:
                yield connection
                connection.commit()
            finally:
                self._current.connection = None
        for work in self._current.afterwards:
            work()

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """A transaction that is always rolled back."""
        with self.transaction() as connection, connection.begin_nested() as savepoint:
            yield
            savepoint.rollback()

    def afterwards(self, work: Callable[[], None]) -> None:
        """Do something once the open transaction has been committed."""
        self._current.afterwards.append(work)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """All that is read inside sees the store at one instant. Writers do not wait."""
        with self._connection() as connection:
            self.dialect.begin_reading(connection)
            self._current.connection = connection
            try:
                yield
            finally:
                self._current.connection = None

    def stream(self, statement: Executable) -> Iterator[Row[*tuple[Any, ...]]]:
        """Rows, with only a few in memory at a time."""
        with (
            self._connection() as connection,
            connection.execute(statement, execution_options={"yield_per": 16}) as rows,
        ):
            yield from rows

    def rows(self, statement: Executable, parameters: Parameters = None) -> Sequence[Row[*tuple[Any, ...]]]:
        with self._connection() as connection:
            return connection.execute(statement, parameters).all()

    def read(self, prepared: Prepared, **values: object) -> list[Any]:
        current = getattr(self._current, "connection", None)
        self.require_open()
        try:
            driver = current.connection if current else self._engine.raw_connection()
            try:
                return prepared.rows(driver.cursor(), self._engine.dialect, values)
            finally:
                if not current:
                    driver.close()
        except self.dialect.Error as error:
            raise self._unusable(error) from error

    def change(self, prepared: Prepared, *values: Mapping[str, Any]) -> int:
        """Run a prepared statement for each set of values, and count the rows that it changed."""
        if not values:
            return 0
        with self.transaction() as connection:
            return prepared.write(connection.connection.cursor(), self._engine.dialect, values)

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
            return connection.execute(statement, parameters).rowcount

    def answers(self) -> bool:
        try:
            return bool(self.value(_REVISION))
        except StoreError:
            return False

    def scrub(self) -> None:
        """Leave no copy of any deleted row in the database's files."""
        with self._connection() as connection:
            self.dialect.scrub(connection)

    def integrity(self) -> str:
        """The database's own opinion of itself: "ok", or the first damage found."""
        with self._connection() as connection:
            return self.dialect.integrity(connection)

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        if current := getattr(self._current, "connection", None):
            yield current
            return
        self.require_open()
        try:
            with self._engine.connect() as connection:
                yield connection
        except (DBAPIError, self.dialect.Error) as error:
            raise self._unusable(getattr(error, "orig", error)) from error

    def _unusable(self, error: Exception) -> StoreError:
        return StoreError(f"Cannot use the store {self.path}: {explain(error)}.")

    def _migrate(self, before_migrating: Callable[[], object]) -> None:
        with self._connection() as connection:
            versioned = inspect(connection).has_table("alembic_version")
        found = self.value(_REVISION) if versioned else None
        if found == REVISION:
            return
        if found:
            if not is_known(found):
                raise StoreError(
                    f"The store {self.path} is from a newer version of Wakeful. Upgrade Wakeful to open it."
                )
            before_migrating()
        from alembic import command

        config = _alembic_config()
        with _alembic, self.transaction() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
        self.migrated_from = found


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
