"""The store of notices and their delivery attempts, and `mind.notices`."""

import builtins
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import func

from wakeful.cognition.types.backoff import LONGEST_BACK_OFF
from wakeful.cognition.types.clocks import SKEW
from wakeful.cognition.types.limits import accept_count, storable
from wakeful.cognition.types.records import NOTICE, Record
from wakeful.cognition.types.timers import Notice, NoticeKind
from wakeful.cognition.types.trust import ASSISTANT, Trust, weakest
from wakeful.memory.db.schema import notices
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.records import Records


class Outbox:
    def __init__(self, scope: Scope, records: Records) -> None:
        self._scope = scope
        self._records = records

    def post(
        self,
        id_: str,
        kind: NoticeKind,
        text: str,
        *,
        late: bool = False,
        thread: str | None = "main",
        trust: Trust = "agent",
        sources: Sequence[str] = (),
    ) -> Notice | None:
        """Add a notice, unless its id has been used. It also joins the thread, so that the user can answer it."""
        scope, now = self._scope, self._scope.now()
        notice = Notice(id=id_, kind=kind, text=text, late=late, time=now, trust=trust, seen=False)
        with scope.db.transaction():
            if not scope.add(notices, {**dict(notice), "tries": 0, "next_try": now}):
                return None
            self._records.link("notice", id_, sources)
            if thread:
                said = {"text": str(notice), "speaker": ASSISTANT, "trust": weakest([trust, "agent"]), "source": NOTICE}
                self._records.add([Record(id=notice_record(id_), thread=thread, time=now, **said)], listed=False)
        return notice

    def latest(self, limit: int | None, *conditions: Any) -> list[Notice]:
        """Oldest first."""
        query = self._scope.select(notices).where(*conditions).order_by(notices.c.seq.desc()).limit(limit)
        return [self._scope.typed(Notice, row) for row in reversed(self._scope.db.rows(query))]

    def count(self) -> int:
        return int(self._scope.db.value(self._scope.select(notices, func.count())))

    def last_seq(self) -> int:
        return self._scope.db.value(self._scope.select(notices, func.max(notices.c.seq))) or 0

    def after(self, seq: int) -> list[Notice]:
        return self.latest(None, notices.c.seq > seq)

    def last_reminder(self) -> Notice | None:
        return next(iter(self.latest(1, notices.c.kind == "reminder")), None)

    def has_said(self, text: str, within: timedelta) -> bool:
        now = self._scope.now()
        return bool(self.latest(1, notices.c.time > now - within, notices.c.time <= now + SKEW, notices.c.text == text))

    def unseen(self) -> list[Notice]:
        return self.latest(1000, ~notices.c.seen)

    def mark_seen(self, ids: Iterable[str]) -> None:
        self._scope.db.write(self._scope.update(notices).where(notices.c.id.in_(list(ids))).values(seen=True))

    def to_send(self) -> list[tuple[Notice, int, list[str]]]:
        """The notices that are due for delivery, each with its attempts so far and the targets that already have it."""
        now = self._scope.now()
        is_misdated = notices.c.next_try > now + LONGEST_BACK_OFF + SKEW
        is_recent = notices.c.next_try > now - timedelta(days=1)  # a new address gets no old news
        due = (notices.c.next_try <= now) | is_misdated, is_recent
        rows = self._scope.db.rows(self._scope.select(notices).where(*due).order_by(notices.c.seq).limit(50))
        return [(self._scope.typed(Notice, row), row.tries, row.sent_to or []) for row in rows]

    def skip_unsent(self) -> None:
        """Send none of the notices so far."""
        self._scope.db.write(self._scope.update(notices).where(notices.c.next_try.is_not(None)).values(next_try=None))

    def next_tries(self) -> list[datetime]:
        """When the deliveries that have failed are tried again."""
        recent = notices.c.next_try > self._scope.now() - timedelta(days=1)
        return self._scope.db.values(self._scope.select(notices, notices.c.next_try).where(recent))

    def tried(self, id_: str, sent_to: Sequence[str], tries: int, next_try: datetime | None) -> None:
        statement = self._scope.update(notices).where(notices.c.id == id_)
        self._scope.db.write(statement.values(sent_to=list(sent_to), tries=tries, next_try=next_try))


class Notices:
    """What the mind has had to say between messages."""

    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox

    def list(self, limit: int = 1000) -> builtins.list[Notice]:
        """The last notices, oldest first."""
        return self._outbox.latest(accept_count(limit, "limit"))

    def unseen(self) -> builtins.list[Notice]:
        return self._outbox.unseen()

    def mark_seen(self, *ids: str) -> None:
        self._outbox.mark_seen(map(storable, ids))

    def __len__(self) -> int:
        return self._outbox.count()

    def __iter__(self) -> Iterator[Notice]:
        return iter(self._outbox.after(0))


def notice_record(notice: str) -> str:
    """The id of the record that carries a notice in its thread."""
    return f"notice:{notice}"
