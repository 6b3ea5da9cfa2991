"""All the SQL that only Postgres understands."""

import json
import time
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import psycopg
from psycopg import Error as Error
from psycopg.abc import Buffer, PQGen
from psycopg.pq import TransactionStatus
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    ExceptionContext,
    Float,
    MetaData,
    Select,
    Table,
    Text,
    any_,
    column,
    create_engine,
    event,
    func,
    literal,
    literal_column,
    select,
    table,
    true,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB, TSQUERY
from sqlalchemy.dialects.postgresql import insert as insert
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.schema import CreateIndex, CreateSchema, CreateTable
from sqlalchemy.sql import ClauseElement

from wakeful.cognition.types.errors import StoreError
from wakeful.memory.db.dialect import Conditions, Terms
from wakeful.memory.db.digests import digest
from wakeful.memory.db.schema import records
from wakeful.memory.db.search_schema import corpora

T = TypeVar("T")
SCHEMA = "wakeful_store"
"""A schema of our own, so that a graph server's checkpoint and Alembic tables can share the database.

Not plain "wakeful": for a role of that name, Postgres would put it first on every program's search path.
"""
BUSY_SECONDS = 60
ANSWER_SECONDS = 90
"""How long a statement may take, unless it is part of work on the whole store."""
PART = 3000
"""How many terms go in one tsvector, which holds 1 MB at most."""
UNSCRUBBED: Sequence[str] = (
    "Old versions of the rows in Postgres's own files and statistics, until VACUUM (FULL, ANALYZE) rewrites them. "
    "Run it once every transaction that is now open on the server has ended.",
    "Postgres's write-ahead log, and its archives, replicas and backups.",
)

# The first halves of the keys of our advisory locks.
_STORE_LOCK, _USER_LOCKS = 0x77616B65, 0x77616B66
# Each side notices within half a minute that the other's machine is gone. The server then frees its locks.
_CONNECTING = {
    "application_name": "wakeful",
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}
_SESSION = f"""
    SET search_path = {SCHEMA}; SET lock_timeout = '{BUSY_SECONDS}s'; SET idle_in_transaction_session_timeout = '5min';
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3; SET jit = off
"""

_keywords = table("keywords", *map(column, ("user", "record", "length", "terms")))
_ROLLED_BACK = "A statement failed in Postgres, so nothing of its transaction was stored."


class _Connection(psycopg.Connection[Any]):
    """A connection with a client-side timeout. A frozen server's machine still answers TCP keepalives."""

    has_no_timeout = False

    def wait(self, gen: PQGen[T], *args: Any, **options: Any) -> T:
        return super().wait(gen if self.has_no_timeout else self._in_time(gen), *args, **options)

    def _in_time(self, steps: PQGen[T]) -> PQGen[T]:
        deadline = time.monotonic() + ANSWER_SECONDS
        try:
            wanted = next(steps)
            while (ready := (yield wanted)) or time.monotonic() < deadline:  # it wakes often, even with nothing ready
                wanted = steps.send(ready)
        except StopIteration as done:
            return cast(T, done.value)
        self.pgconn.finish()
        raise psycopg.OperationalError(f"no answer came in {ANSWER_SECONDS} seconds")


def open_engine(url: URL, connections: int) -> Engine:
    """Transactions are begun by hand, so that a lone read costs one round trip."""
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={
            **{name: value for name, value in _CONNECTING.items() if name not in url.query},
            "autocommit": True,
            "client_encoding": "utf8",
        },
        pool_size=connections,
        max_overflow=0,
        pool_timeout=BUSY_SECONDS,
        pool_use_lifo=True,
        pool_reset_on_return=None,
        hide_parameters=True,
        json_serializer=_json,
        use_native_hstore=False,
    )
    event.listen(engine, "do_connect", lambda _, __, args, options: _Connection.connect(*args, **options))
    event.listen(engine, "connect", _configure, insert=True)
    event.listen(engine, "checkout", _require_alive)
    event.listen(engine, "commit", _refuse_failed_commit)
    event.listen(engine, "handle_error", _name_an_earlier_failure)
    return engine


class _TextDumper(StrDumperUnknown):
    """Postgres has no NUL in text. What a caller gives is cleaned as it is accepted, but a model's words may not be."""

    def dump(self, obj: str) -> Buffer | None:
        return super().dump(obj.replace("\0", "\ufffd"))


def _configure(connection: _Connection, _: object) -> None:
    connection.adapters.register_dumper(str, _TextDumper)
    connection.execute(_SESSION)


def _require_alive(connection: _Connection, *_: object) -> None:
    """Have the pool replace a connection that the server has closed. Unlike a ping, this costs no round trip."""
    connection.has_no_timeout = False
    try:
        for _read in ("the server's last words", "the end of the stream"):
            connection.pgconn.consume_input()
    except Error as error:
        raise DisconnectionError from error
    if connection.pgconn.transaction_status != TransactionStatus.IDLE:
        raise DisconnectionError


def _refuse_failed_commit(connection: Connection) -> None:
    """After a failed statement, Postgres answers a commit by rolling back, and reports no error."""
    if driver(connection).pgconn.transaction_status == TransactionStatus.INERROR:
        raise StoreError(_ROLLED_BACK)


def _name_an_earlier_failure(context: ExceptionContext) -> None:
    """After a failed statement Postgres refuses all later ones. Say so, rather than blame the server or its URL."""
    if isinstance(context.original_exception, psycopg.errors.InFailedSqlTransaction):
        raise StoreError(_ROLLED_BACK)


def _json(value: object) -> str:
    """A model can write NaN in a call's arguments. JSON has no such number, so it is kept as text."""
    try:
        return json.dumps(value, allow_nan=False)
    except ValueError:
        return json.dumps(json.loads(json.dumps(value), parse_constant=str))


def driver(connection: Connection) -> _Connection:
    return cast(_Connection, connection.connection.driver_connection)


def among(column: ColumnElement[Any], values: list[object]) -> ColumnElement[bool]:
    return column == any_(literal(values, ARRAY(column.type)))


def has_metadata(key: str, values: Sequence[object]) -> ColumnElement[bool]:
    shapes = [json.dumps({key: shape}) for value in values for shape in (value, [value])]
    wanted = select(literal(shapes, ARRAY(Text)).cast(ARRAY(JSONB))).scalar_subquery()  # or each row parses them again
    return records.c.metadata.cast(JSONB).bool_op("@>")(any_(wanted.cast(ARRAY(JSONB))))


def begin_reading(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    driver(connection).has_no_timeout = True


def begin_writing(connection: Connection, user: str | None, *, durable: bool) -> None:
    """Take the user's advisory lock. One user's writers run in turn, so their records commit in `seq` order."""
    steps = ["BEGIN ISOLATION LEVEL READ COMMITTED", *([] if durable else ["SET LOCAL synchronous_commit = off"])]
    if user is None:
        steps.append(f"SELECT pg_advisory_xact_lock({_STORE_LOCK}, 0)")
    else:
        steps.append(f"SELECT pg_advisory_xact_lock_shared({_STORE_LOCK}, 0)")
        steps.append(f"SELECT pg_advisory_xact_lock({_USER_LOCKS}, {zlib.crc32(user.encode()) >> 1})")
    connection.begin()
    driver(connection).execute("; ".join(steps), prepare=False)
    driver(connection).has_no_timeout = user is None


@contextmanager
def lock_timeout(connection: Connection, seconds: float) -> Iterator[None]:
    driver(connection).execute(f"SET lock_timeout = '{seconds}s'")
    try:
        yield
    finally:
        connection.rollback()  # after a failure, Postgres takes no statement before that
        driver(connection).execute(f"SET lock_timeout = '{BUSY_SECONDS}s'")


def clock(connection: Connection) -> float:
    """The server's time, since the clocks of the machines that share it may differ."""
    return float(connection.exec_driver_sql("SELECT extract(epoch FROM clock_timestamp())").scalar_one())


def revision(connection: Connection) -> str | None:
    # A query of the catalogue sees what another process has just committed, as a cached look-up by name may not.
    made = f"SELECT 1 FROM pg_tables WHERE schemaname = '{SCHEMA}' AND tablename = 'alembic_version'"
    if not connection.exec_driver_sql(made).scalar():
        return None
    return connection.exec_driver_sql(f"SELECT version_num FROM {SCHEMA}.alembic_version").scalar()


def create_schema(connection: Connection) -> None:
    if (encoding := connection.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
        raise StoreError(f"The Postgres database is in {encoding}. Create one with ENCODING 'UTF8'.")
    # Even IF NOT EXISTS needs the right to create schemas, which a role that was given one may lack.
    if not connection.exec_driver_sql(f"SELECT 1 FROM pg_namespace WHERE nspname = '{SCHEMA}'").scalar():
        connection.exec_driver_sql(f"CREATE SCHEMA {SCHEMA}")
    connection.exec_driver_sql(f"SET search_path = {SCHEMA}")


def resume_numbering(connection: Connection, tables: Iterable[Table]) -> None:
    for each in tables:
        sequence = func.pg_get_serial_sequence(each.name, "seq")
        highest = select(func.max(each.c.seq)).scalar_subquery()
        connection.execute(select(func.setval(sequence, func.greatest(highest, func.nextval(sequence)))))


def integrity(connection: Connection) -> str:
    """Postgres checks its own pages, so this looks only for an index whose build failed."""
    invalid = "SELECT relname FROM pg_index JOIN pg_class ON oid = indexrelid WHERE NOT indisvalid AND relnamespace = "
    name = connection.exec_driver_sql(f"{invalid}'{SCHEMA}'::regnamespace").scalar()
    return f"the index {name} is invalid" if name else "ok"


def definition(connection: Connection) -> str:
    found = MetaData(SCHEMA)
    found.reflect(connection, only=lambda name, _: not name.startswith("checkpoint"))
    indexes = (CreateIndex(i) for each in found.sorted_tables for i in sorted(each.indexes, key=lambda i: str(i.name)))
    statements: list[ClauseElement] = [CreateSchema(SCHEMA), *map(CreateTable, found.sorted_tables), *indexes]
    return "\n\n".join(f"{str(each.compile(connection)).strip()};".expandtabs(4) for each in statements)


def scrub(connection: Connection) -> None:
    """Does nothing. Only VACUUM FULL overwrites deleted rows, and it blocks every user, so the operator runs it."""


def create_keyword_index(connection: Connection) -> None:
    connection.exec_driver_sql("""
        CREATE TABLE keywords (
            "user" text COLLATE "C", record bigint, part bigint, length bigint NOT NULL, terms tsvector NOT NULL,
            PRIMARY KEY ("user", record, part)
        )
    """)
    # With fastupdate, every search would read through the entries that are still waiting to be merged.
    connection.exec_driver_sql("CREATE INDEX keywords_by_term ON keywords USING gin (terms) WITH (fastupdate = off)")


def index_terms(connection: Connection, user: str, terms: Terms) -> None:
    rows = [
        (user, seq, at // PART, len(found), _vector(_owned(user, found[at : at + PART])))
        for seq, found in terms.items()
        for at in range(0, len(found) or 1, PART)
    ]
    connection.exec_driver_sql("INSERT INTO keywords VALUES (%s, %s, %s, %s, %s::tsvector)", rows)


def unindex_terms(connection: Connection, user: str, terms: Terms) -> None:
    connection.exec_driver_sql('DELETE FROM keywords WHERE "user" = %s AND record = ANY(%s)', (user, list(terms)))


def indexed() -> Select[*tuple[Any, ...]]:
    return select(_keywords.c.record)


def best_matches(user: str, terms: Sequence[str], conditions: Conditions) -> Select[*tuple[Any, ...]]:
    """BM25, with FTS5's constants. Postgres's own `ts_rank` knows nothing of how rare a term is."""
    marked = func.setweight(_keywords.c.terms, literal_column("'A'"), literal(_owned(user, terms), ARRAY(Text)))
    each = func.unnest(func.ts_filter(marked, literal_column("'{a}'"))).table_valued("lexeme", "positions").lateral()
    times, holders = func.cardinality(each.c.positions), func.count().over(partition_by=each.c.lexeme)
    found = select(_keywords.c.record, _keywords.c.length, times.label("times"), holders.label("holders"))
    postings = found.join_from(_keywords, each, true()).where(_matches(user, terms, " | ")).subquery()
    count, length = (
        select(value.cast(Float)).where(corpora.c.user == user).scalar_subquery()
        for value in (corpora.c.records, func.greatest(corpora.c.terms + corpora.c.fragments, 1))
    )
    rarity = func.ln(func.greatest((count - postings.c.holders + 0.5) / (postings.c.holders + 0.5), 1.000001))
    saturation = postings.c.times / (postings.c.times + 0.3 + 0.9 * postings.c.length * count / length)
    score = func.sum(rarity * saturation)
    query = select(postings.c.record).group_by(postings.c.record).order_by(score.desc(), postings.c.record.desc())
    return _filtered(query, conditions)


def latest_matches(
    user: str, terms: Sequence[str], conditions: Conditions = (), *, every: bool = False
) -> Select[*tuple[Any, ...]]:
    query = select(_keywords.c.record).distinct().where(_matches(user, terms, " & " if every else " | "))
    return _filtered(query.order_by(_keywords.c.record.desc()), conditions)


def _matches(user: str, terms: Sequence[str], operator: str) -> ColumnElement[bool]:
    wanted = literal(operator.join(map(_quoted, _owned(user, terms))), Text).cast(TSQUERY)
    return (_keywords.c.user == user) & _keywords.c.terms.bool_op("@@")(wanted)


def _filtered(query: Select[*tuple[Any, ...]], conditions: Conditions) -> Select[*tuple[Any, ...]]:
    return query.join(records, records.c.seq == query.selected_columns[0]).where(*conditions) if conditions else query


def _vector(lexemes: Sequence[str]) -> str:
    """Terms arrive split and stemmed. As a literal they pass by Postgres's parser, which would split them again."""
    positions = defaultdict(list)
    for position, lexeme in enumerate(lexemes, 1):
        positions[lexeme].append(str(position))
    return " ".join(f"{_quoted(lexeme)}:{','.join(found)}" for lexeme, found in positions.items())


def _quoted(lexeme: str) -> str:
    return "'" + lexeme.replace("\\", "\\\\").replace("'", "''") + "'"


def _owned(user: str, terms: Sequence[str]) -> list[str]:
    """Prefix each term with a digest of the user, so that a search never scans other users' postings."""
    prefix = digest(user, 4)
    return [prefix + term[:64] for term in terms]
