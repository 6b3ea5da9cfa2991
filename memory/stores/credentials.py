"""API keys, the console's password, its sessions and sign-in links, and pairing codes. Only digests are stored."""

import builtins
import hashlib
import hmac
import secrets
import time
from datetime import datetime, timedelta
from typing import Literal

from pydantic import Field

from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import accept_name
from wakeful.memory.db.engine import Database
from wakeful.memory.db.schema import credentials
from wakeful.memory.db.scope import Scope, new_id

Kind = Literal["key", "session", "link", "pairing"]
LIFETIMES = {"session": timedelta(days=30), "link": timedelta(minutes=15), "pairing": timedelta(minutes=15)}
SHORTEST_PASSWORD = 12
_PASSWORD = "password"


class Key(Frozen):
    id: str
    name: str
    time: datetime


class NewKey(Key):
    secret: str = Field(repr=False)
    """It is not stored, so it cannot be shown again."""


def owner(db: Database, kind: Kind, secret: str) -> str | None:
    """The user of a valid, unexpired secret. Checking a sign-in link uses it up."""
    this = credentials.c.kind == kind, credentials.c.digest == _digest(secret)
    row = db.row(credentials.select().where(*this))
    if not row or (row.expires and row.expires < time.time()):
        return None
    return None if kind == "link" and not db.write(credentials.delete().where(*this)) else str(row.user)


def any_keys(db: Database) -> bool:
    return db.row(credentials.select().where(credentials.c.kind == "key").limit(1)) is not None


def revoke(db: Database, secret: str) -> bool:
    return bool(db.write(credentials.delete().where(credentials.c.digest == _digest(secret))))


class Credentials:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def issue(self, kind: Kind, name: str = "", *, secret: str | None = None) -> NewKey:
        scope, secret = self._scope, secret or f"wk_{secrets.token_urlsafe(32)}"
        made = NewKey(id=new_id()[:8], name=name, time=scope.now(), secret=secret)
        expires = time.time() + LIFETIMES[kind].total_seconds() if kind in LIFETIMES else None
        row = {"id": made.id, "kind": kind, "name": name, "time": made.time, "expires": expires}
        with scope.db.transaction():
            scope.db.write(scope.delete(credentials).where(credentials.c.expires < time.time()))
            scope.add(credentials, {**row, "digest": _digest(secret)})
        return made

    def keys(self) -> list[Key]:
        query = self._scope.select(credentials).where(credentials.c.kind == "key")
        return [self._scope.typed(Key, row) for row in self._scope.db.rows(query.order_by(credentials.c.time))]

    def revoke_key(self, id_: str) -> bool:
        """The user's console sessions end too, since one may have been opened with that key."""
        with self._scope.db.transaction():
            if revoked := bool(self._scope.delete_each(credentials.c.id, [id_], credentials.c.kind == "key")):
                self._end_sessions()
        return revoked

    def has_password(self) -> bool:
        return self._password() is not None

    def is_password(self, given: str) -> bool:
        salt, _, stored = (self._password() or "").partition(":")
        return hmac.compare_digest(_stretched(given, salt), stored)

    def set_password(self, password: str) -> None:
        """A new password ends every session."""
        if len(password) < SHORTEST_PASSWORD or len(set(password.lower())) < 8 or _PASSWORD in password.lower():
            raise InvalidInput(
                f"That password is weak. Use at least {SHORTEST_PASSWORD} characters, 8 of them different, "
                "such as four unrelated words."
            )
        if self.is_password(password):
            return
        salt = secrets.token_hex(16)
        row = {"id": _PASSWORD, "kind": _PASSWORD, "name": "", "digest": f"{salt}:{_stretched(password, salt)}"}
        with self._scope.db.transaction():
            self._scope.put(credentials, {**row, "time": self._scope.now()})
            self._end_sessions()

    def _password(self) -> str | None:
        query = self._scope.select(credentials, credentials.c.digest).where(credentials.c.id == _PASSWORD)
        stored: str | None = self._scope.db.value(query)
        return stored

    def _end_sessions(self) -> None:
        self._scope.delete_each(credentials.c.kind, LIFETIMES)


class Keys:
    """`mind.keys`: the keys with which this user reaches the service."""

    def __init__(self, book: Credentials) -> None:
        self._book = book

    def create(self, name: str = "key") -> NewKey:
        return self._book.issue("key", accept_name(name, "key's name"))

    def list(self) -> builtins.list[Key]:
        return self._book.keys()

    def revoke(self, key: str) -> None:
        """Revoke a key by its id. This also signs the user out of the console."""
        if not self._book.revoke_key(accept_name(key, "key's id")):
            raise NotFound("This user has no key with that id. List the keys to see their ids.")


def _digest(secret: str) -> str:
    """Our own secrets are random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _stretched(password: str, salt: str) -> str:
    return hashlib.scrypt(password.encode(errors="replace"), salt=salt.encode(), n=2**14, r=8, p=5).hex()
