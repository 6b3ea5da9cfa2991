"""A sensor that copies an IMAP folder into memory. What is there at first is imported, and later mail is an event."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from wakeful.memory.home import Stores
from wakeful.memory.importers.live_mail import MAX_BYTES, Fetched, MailWriter
from wakeful.tools.sensors.base import Environment, Source, embed, read_key, secret
from wakeful.tools.sensors.imap import FetchFailed, ImapFolder, open_folder
from wakeful.tools.sensors.settings import MailboxSettings

BATCH = 50
POLL_SECONDS = 20
"""A poll begins no batch after this long, so that the rest of the heartbeat is not held up."""


@dataclass
class Cursor:
    """How far a folder has been read: the UIDs from `lowest` to `highest`, apart from those that `failed`."""

    validity: int
    first_old: int
    last_old: int
    """The first and last UID at the first poll. Mail above them is new."""
    lowest: int
    highest: int
    failed: list[int] = field(default_factory=list)

    def advance(self, uid: int, *, failed: bool = False) -> None:
        self.lowest, self.highest = min(self.lowest, uid), max(self.highest, uid)
        self.failed = [other for other in self.failed if other != uid] + [uid] * failed


class Mailbox(Source):
    def __init__(self, settings: MailboxSettings, home: Path, environment: Environment) -> None:
        self.name, self.minutes = settings.title, settings.minutes
        self._settings = settings.model_copy(
            update={"ca_file": settings.ca_file and home / settings.ca_file.expanduser()}
        )
        self._environment = environment

    def sync(self, stores: Stores) -> bool:
        deadline, problems = time.monotonic() + POLL_SECONDS, []
        writer = MailWriter(stores.scope, stores.records, stores.events, self.name)
        with self._open() as folder:
            cursor = self._cursor(folder, stores)
            failed_before, unread = bool(cursor.failed), _unread(folder, cursor)
            stores.state.set_time(read_key(self.name), stores.scope.now())
            try:
                for batch in _batches(folder, unread, cursor):
                    mails = [writer.read(fetched, is_new=fetched.uid > cursor.last_old) for fetched in batch]
                    with stores.transaction():  # the cursor moves with the mail, so a crash loses or repeats none
                        writer.write(mails)
                        stores.state.set_value(self._key, asdict(cursor))
                    problems += [problem for mail in mails for problem in mail.problems]
                    embed(stores)
                    if time.monotonic() > deadline:
                        return False
            except FetchFailed:
                if not failed_before:  # it may only be the network, so try again at once
                    return False
                problems += [f"message {uid}: the server does not hand it over" for uid in sorted(cursor.failed)]
            finally:
                self.report(problems, stores)
        return True

    def check(self, stores: Stores) -> str:
        with self._open() as folder:
            total, stored = len(folder.uids()), self._stored_cursor(stores)
            waiting = len(_unread(folder, stored)) if stored and stored.validity == folder.validity else total
        return f"{total:,} in all, {waiting:,} still to be read"

    @property
    def _key(self) -> str:
        return f"cursor:{self.name}"

    def _open(self) -> AbstractContextManager[ImapFolder]:
        return open_folder(self._settings, secret(self._settings.password_env, self._environment))

    def _stored_cursor(self, stores: Stores) -> Cursor | None:
        return Cursor(**stored) if (stored := stores.state.value(self._key)) else None

    def _cursor(self, folder: ImapFolder, stores: Stores) -> Cursor:
        stored = self._stored_cursor(stores)
        if stored and stored.validity == folder.validity:
            return stored
        # A renumbered folder is read again. If all the old mail had been stored, whatever is not stored yet is new.
        old = [] if stored and stored.lowest <= stored.first_old else folder.uids()
        last = max(old, default=0)
        cursor = Cursor(folder.validity, min(old, default=1), last, lowest=last + 1, highest=last)
        stores.state.set_value(self._key, asdict(cursor))
        return cursor


def _unread(folder: ImapFolder, cursor: Cursor) -> list[int]:
    """New mail, then old mail from the newest back, then what failed before."""
    return [*folder.uids(cursor.highest), *reversed(folder.uids(cursor.first_old - 1, cursor.lowest)), *cursor.failed]


def _batches(folder: ImapFolder, uids: Sequence[int], cursor: Cursor) -> Iterator[list[Fetched]]:
    """Moves the cursor as it goes. If a fetch fails, it yields what it has before it raises."""
    batch: list[Fetched] = []
    for number, uid in enumerate(uids, 1):
        try:
            batch += filter(None, [folder.fetch(uid)])
        except FetchFailed:
            cursor.advance(uid, failed=True)
            yield batch
            raise
        cursor.advance(uid)
        if number == len(uids) or len(batch) >= BATCH or sum(len(each.source) for each in batch) > MAX_BYTES:
            yield batch
            batch = []
