"""`mind.episodes`: what the mind has been through, in brief."""

import builtins
from datetime import datetime
from typing import Any

from sqlalchemy import func

from wakeful.cognition.attention.self_state import SelfState
from wakeful.cognition.types.erasure import ERASED
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import accept_count, accept_name
from wakeful.cognition.types.records import CONVERSATION, NOTICE
from wakeful.cognition.types.replies import Outcome
from wakeful.memory.db.schema import episodes, records
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.episodes import reply_id
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.traces import laid_open


class EpisodeSummary(Frozen):
    id: str
    thread: str
    time: datetime | None
    message: str | None
    """None for sleep and thought, which begin with no message."""
    reply: str | None
    outcome: Outcome | None
    finished: bool
    tokens: int | None
    """Like the self-state, it is known while the trace is kept."""
    self_state: SelfState | None


class Thread(Frozen):
    name: str
    messages: int
    time: datetime
    """Of its last message."""


class Chronicle:
    def __init__(self, scope: Scope, records: Records) -> None:
        self._scope = scope
        self._records = records

    def list(self, thread: str | None = None, limit: int = 50, offset: int = 0) -> builtins.list[EpisodeSummary]:
        """Turns, background work, sleeps and thoughts, newest first. `mind.trace` has the whole of each."""
        query = self._scope.select(episodes).order_by(episodes.c.seq.desc())
        if thread is not None:
            query = query.where(episodes.c.thread == accept_name(thread, "thread"))
        rows = self._scope.db.rows(query.limit(accept_count(limit, "limit", 5000)).offset(max(offset, 0)))
        said = {r.id: r for r in self._records.get(id_ for row in rows for id_ in (row.message, reply_id(row.id)))}
        return [self._summary(row, said) for row in rows]

    def get(self, episode: str) -> EpisodeSummary:
        """One episode, even if its trace has been pruned."""
        row = self._scope.db.row(self._scope.select(episodes).where(episodes.c.id == accept_name(episode, "episode")))
        if row is None:
            raise NotFound(f"There is no episode {episode}.")
        return self._summary(row, {r.id: r for r in self._records.get([row.message, reply_id(row.id)])})

    def threads(self) -> builtins.list[Thread]:
        """The conversations with the user, the latest first."""
        query = self._scope.select(records, records.c.thread, func.count(), func.max(records.c.time))
        query = query.where(records.c.source.in_((CONVERSATION, NOTICE)), records.c.thread.is_not(None))
        rows = self._scope.db.rows(query.group_by(records.c.thread).order_by(func.max(records.c.seq).desc()))
        return [Thread(name=name, messages=count, time=self._scope.local(time)) for name, count, time in rows]

    def _summary(self, row: Any, said: dict[str, Any]) -> EpisodeSummary:
        trace = laid_open(row.trace)[1] if row.trace else {}
        message, reply = said.get(row.message), said.get(reply_id(row.id))
        return EpisodeSummary(
            id=row.id,
            thread=row.thread,
            time=message.time if message else self._scope.accept_time(trace.get("time"), "time"),
            message=message.text if message else ERASED if row.reply else None,
            reply=reply and reply.text,
            outcome=row.reply["outcome"] if row.reply else trace.get("outcome"),
            finished=row.finished,
            tokens=trace.get("tokens"),
            self_state=trace.get("self_state") if row.message else None,
        )
