"""The chats that are paired to users, how far each has got in its user's notices, and `mind.pairings`."""

import builtins
import re
import secrets
from dataclasses import dataclass
from datetime import datetime

from pydantic import Field
from sqlalchemy import ColumnElement, exists, func, select

from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import accept_name, storable
from wakeful.cognition.types.timers import Notice
from wakeful.memory.db.engine import Database
from wakeful.memory.db.schema import chat_messages, notices, pairings
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.stores.credentials import LIFETIMES, Credentials

_SYMBOLS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # none that looks like another
_CODE = re.compile("[ -]?".join([f"([{_SYMBOLS}]{{4}})"] * 3))


class Pairing(Frozen):
    id: str
    channel: str
    chat: str
    """The channel's own id of the chat."""
    name: str
    """The chat owner's name on the channel, at the time of pairing."""
    time: datetime
    blocked: bool
    """Whether the chat refuses messages. It gets no notices until it writes again."""


class PairingCode(Frozen):
    code: str = Field(repr=False)
    """It is not stored, so it cannot be shown again."""
    expires: datetime


@dataclass(frozen=True)
class Chat:
    """A paired chat, as a channel needs it."""

    user: str
    pairing: str
    address: str


def read_code(text: str) -> str | None:
    """The text as a pairing code, if it has the form of one. Case and dashes do not matter."""
    found = _CODE.fullmatch(text.strip().upper())
    return "-".join(found.groups()) if found else None


def find_chat(db: Database, channel: str, address: str) -> Chat | None:
    return next(iter(_chats(db, channel, pairings.c.chat == address)), None)


def chats_with_notices(db: Database, channel: str) -> list[Chat]:
    """Those that have a notice to get, among all users, in one query."""
    is_behind = exists().where(notices.c.user == pairings.c.user, notices.c.seq > pairings.c.through)
    return _chats(db, channel, ~pairings.c.blocked & is_behind)


def chats_with_messages(db: Database, channel: str) -> list[Chat]:
    """Those that have a message waiting for its answer, among all users, in one query."""
    waiting = select(chat_messages.c.pairing).where(chat_messages.c.content.is_not(None))
    return _chats(db, channel, pairings.c.id.in_(waiting))


def skip_notices_so_far(scope: Scope, *conditions: ColumnElement[bool]) -> None:
    """The user's chats will get only later notices. Call it too when the notices have been deleted or renumbered."""
    last = scope.db.value(scope.select(notices, func.max(notices.c.seq))) or 0
    scope.db.write(scope.update(pairings).where(*conditions).values(through=last, parts=0))


def _chats(db: Database, channel: str, condition: ColumnElement[bool]) -> list[Chat]:
    query = select(*pairings.c["user", "id", "chat"]).where(pairings.c.channel == channel, condition)
    return [Chat(*row) for row in db.rows(query)]


class PairingBook:
    """The store. `Pairings` is its public face."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def add(self, channel: str, address: str, name: str) -> Chat:
        scope, id_ = self._scope, new_id()[:8]
        row = {"id": id_, "channel": channel, "chat": address, "name": storable(name), "time": scope.now()}
        with scope.db.transaction():
            scope.add(pairings, {**row, "blocked": False, "through": 0, "parts": 0})
            skip_notices_so_far(scope, pairings.c.id == id_)
        return Chat(scope.user, id_, address)

    def read(self) -> list[Pairing]:
        query = self._scope.select(pairings).order_by(pairings.c.time, pairings.c.id)
        return [self._scope.typed(Pairing, row) for row in self._scope.db.rows(query)]

    def has(self, id_: str) -> bool:
        return any(pairing.id == id_ for pairing in self.read())

    def remove(self, id_: str) -> bool:
        with self._scope.db.transaction():
            self._scope.delete_each(chat_messages.c.pairing, [id_])
            return bool(self._scope.delete_each(pairings.c.id, [id_]))

    def block(self, id_: str) -> bool:
        """Returns False if it was blocked already."""
        statement = self._scope.update(pairings).where(pairings.c.id == id_, ~pairings.c.blocked)
        return bool(self._scope.db.write(statement.values(blocked=True)))

    def unblock(self, id_: str) -> None:
        """The notices that came while it was blocked are not sent."""
        with self._scope.db.transaction():
            skip_notices_so_far(self._scope, pairings.c.id == id_, pairings.c.blocked)
            self._scope.db.write(self._scope.update(pairings).where(pairings.c.id == id_).values(blocked=False))

    def next_notice(self, id_: str) -> tuple[Notice, int] | None:
        """The oldest notice that the chat has not had in full, and how many parts of it have been sent."""
        is_later = (pairings.c.user == notices.c.user) & (pairings.c.through < notices.c.seq)
        query = self._scope.select(notices, *notices.c, pairings.c.parts).join(pairings, is_later)
        row = self._scope.db.row(query.where(pairings.c.id == id_, ~pairings.c.blocked).order_by("seq").limit(1))
        return (self._scope.typed(Notice, row), row.parts) if row else None

    def note_sent(self, id_: str, notice: str, parts: int | None = None) -> None:
        """Record that the chat has had some parts of a notice, or all, unless that has been skipped meanwhile."""
        scope = self._scope
        with scope.db.transaction():
            if seq := scope.db.value(scope.select(notices, notices.c.seq).where(notices.c.id == notice)):
                statement = scope.update(pairings).where(pairings.c.id == id_, pairings.c.through < seq)
                scope.db.write(statement.values({"parts": parts} if parts else {"through": seq, "parts": 0}))


class Pairings:
    """`mind.pairings`: the chats, such as one on Telegram, that speak as this user and get their notices."""

    def __init__(self, book: PairingBook, credentials: Credentials) -> None:
        self._book = book
        self._credentials = credentials

    def create(self) -> PairingCode:
        """Make a code. The first private chat that sends it to the bot within 15 minutes is paired."""
        code = "-".join("".join(secrets.choice(_SYMBOLS) for _ in range(4)) for _ in range(3))
        return PairingCode(
            code=code, expires=self._credentials.issue("pairing", secret=code).time + LIFETIMES["pairing"]
        )

    def list(self) -> builtins.list[Pairing]:
        return self._book.read()

    def remove(self, pairing: str) -> None:
        """Unpair a chat by the pairing's id. From then on it is a stranger, and gets no reply that was under way."""
        if not self._book.remove(accept_name(pairing, "pairing's id")):
            raise NotFound("This user has no pairing with that id. List the pairings to see their ids.")
