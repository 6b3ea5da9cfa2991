"""Makes a user due in the agenda, as part of a transaction that changes their rows."""

import secrets
from collections.abc import Iterable
from datetime import UTC, datetime

from sqlalchemy import Connection, Executable, UpdateBase, bindparam, text

from wakeful.memory.columns import Instant

AT_ONCE = datetime(1970, 1, 1, tzinfo=UTC)
"""Due by any clock."""

_WAKE = text(
    'INSERT INTO agenda ("user", due, stamp) VALUES (:user, :due, :stamp) '
    'ON CONFLICT ("user") DO UPDATE SET due = excluded.due, stamp = excluded.stamp'
).bindparams(bindparam("due", AT_ONCE, Instant))


def may_make_work(statement: Executable) -> bool:
    """Whether the statement writes to a table that is not marked `makes_no_work`."""
    return isinstance(statement, UpdateBase) and not getattr(statement.table, "info", {}).get("makes_no_work")


def wake_up(connection: Connection, users: Iterable[str]) -> None:
    connection.execute(_WAKE, [{"user": user, "stamp": secrets.token_hex(8)} for user in users])
