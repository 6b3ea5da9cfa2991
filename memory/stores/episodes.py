"""Episodes: their ids, their progress while unfinished, their replies and their traces."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sqlalchemy import bindparam

from wakeful.cognition.language.cues import question, tells_something
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.records import BACKGROUND, Record
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.trace import Trace
from wakeful.memory.db.digests import digest
from wakeful.memory.db.prepared import LIMIT, Prepared, own
from wakeful.memory.db.schema import episodes
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.state import State
from wakeful.memory.stores.traces import TracePacker

MAX_ASKINGS = 200
_HOSTED = "hosted"
PRUNED_THROUGH = "pruned-through"
"""The bookmark at the last episode whose trace was pruned."""


_stored = own(episodes, *episodes.c["id", "thread", "message", "finished", "progress"])
_this = episodes.c.id == bindparam("episode")
_latest = episodes.c.seq.desc()
_BY_ID = Prepared(_stored.where(_this))
_UNFINISHED = Prepared(_stored.add_columns(episodes.c.seq).where(~episodes.c.finished))
_REPLY = Prepared(own(episodes, episodes.c.reply).where(_this))
_ASKINGS = Prepared(
    own(episodes, *episodes.c["id", "message"])
    .where(episodes.c.question == bindparam("asked"))
    .order_by(_latest)
    .limit(LIMIT)
)
_LAST_TURN = Prepared(
    own(episodes, episodes.c.message)
    .where(episodes.c.message.is_not(None), ~episodes.c.thread.startswith(BACKGROUND))
    .order_by(_latest)
    .limit(1)
)


@cache
def _updating(*names: str) -> Prepared:
    """Only an unfinished episode can change."""
    this = episodes.update().where(episodes.c.user == bindparam("whose"), _this, ~episodes.c.finished)
    return Prepared(this.values({name: bindparam(name) for name in names}))


@dataclass(frozen=True)
class StoredEpisode:
    id: str
    thread: str
    message: str
    """The id of the record that began it."""
    finished: bool
    progress: str | None


class Episodes:
    def __init__(self, scope: Scope, records: Records) -> None:
        self._scope = scope
        self._records = records
        self._packer = TracePacker(scope, records)

    def begin(self, id_: str, message: Record, *, hosted: bool = False) -> None:
        asked = None if tells_something(message.text) else _question(message)
        row = {"id": id_, "thread": message.thread, "message": message.id, "question": asked, "finished": False}
        self._scope.add(episodes, row)
        if hosted:
            self._records.link(_HOSTED, id_, [message.id])

    def is_hosted(self, id_: str) -> bool:
        """Whether another agent's model and tools run it, so that nothing else can finish it."""
        return bool(self._records.sources(_HOSTED, [id_])[id_])

    def ends_erased(self, thread: str) -> bool:
        """Whether the thread's last turn has been erased, in whole or in part."""
        query = self._scope.select(episodes, *episodes.c["id", "message", "reply"]).where(episodes.c.thread == thread)
        last = self._scope.db.row(query.order_by(_latest).limit(1))
        return bool(last and last.reply and (not last.message or self._records.erased([reply_id(last.id)])))

    def askings(self, message: Record) -> list[str]:
        """The ids of the messages that asked the same question and nothing else, and of their replies."""
        if not (asked := _question(message)):
            return []
        rows = self._scope.rows(_ASKINGS, asked=asked, limit=MAX_ASKINGS)
        return [id_ for row in rows for id_ in (row.message, reply_id(row.id))]

    def get(self, id_: str) -> StoredEpisode | None:
        return next((StoredEpisode(*row) for row in self._scope.rows(_BY_ID, episode=id_)), None)

    def message(self, id_: str) -> Record:
        """The record that began an episode."""
        stored = self.get(id_)
        if found := self._records.get([stored.message] if stored and stored.message else []):
            return found[0]
        raise NotFound(f"There is no episode {id_} that began with a message.")

    def unfinished(self, thread: str | None = None) -> list[StoredEpisode]:
        """Oldest first. They are sorted here, since an ORDER BY would lure SQLite to an index of all episodes."""
        rows = sorted(self._scope.rows(_UNFINISHED), key=lambda row: row.seq)
        return [StoredEpisode(*row[:-1]) for row in rows if thread in (None, row.thread)]

    def last_turn(self) -> Record | None:
        """The user's latest message."""
        return next(iter(self._records.get(self._scope.values(_LAST_TURN))), None)

    def recently_used(self) -> set[str]:
        """The ids of the records that the last replies rested on."""
        query = self._scope.select(episodes, episodes.c.reply).order_by(_latest).limit(20)
        return {source for kept in self._scope.db.values(query) if kept for source in kept["sources"][:3]}

    def save_progress(self, id_: str, progress: str) -> None:
        self._update(id_, progress=progress)

    def save_trace(self, trace: Trace, quoted: Sequence[str]) -> None:
        """`quoted` are the ids of the records whose text the trace may hold."""
        with self._scope.db.transaction():
            self._update(trace.episode, trace=self._packer.pack(trace, quoted))

    def keep_background(self, trace: Trace, quoted: Sequence[str]) -> None:
        """Store the trace of work that began with no message, and has ended."""
        with self._scope.db.transaction():
            if not self._records.still_hold(quoted):
                return
            packed = self._packer.pack(trace, quoted)
            self._scope.add(episodes, {"id": trace.episode, "thread": trace.thread, "finished": True, "trace": packed})
            self._records.link("episode", trace.episode, quoted)

    def finish(self, reply: Reply) -> None:
        """Close an episode. Its reply's text and sources are records, so only their ids are kept here."""
        kept = reply.model_dump(mode="json", include={"outcome", "violations", "warnings"})
        self._update(
            reply.episode, finished=True, progress=None, reply={**kept, "sources": [s.id for s in reply.sources]}
        )

    def reply(self, id_: str) -> Reply | None:
        """The reply of a finished episode."""
        if not (kept := self._scope.value(_REPLY, episode=id_)):
            return None
        found = self._records.get([reply_id(id_), *kept.pop("sources")])
        said = found.pop(0).text if found and found[0].id == reply_id(id_) else ""
        return Reply(text=said, episode=id_, sources=found, **kept)

    def trace(self, id_: str | None = None, *, thread: str | None = None, other_than: str = "") -> Trace:
        """The trace of an episode, or else the latest, of one thread or of any."""
        query = self._scope.select(episodes, episodes.c.trace).where(episodes.c.trace.is_not(None))
        if id_ is not None:
            query = query.where(episodes.c.id == id_)
        elif thread is not None:
            query = query.where(episodes.c.thread == thread, episodes.c.id != other_than)
        if packed := self._scope.db.value(query.order_by(_latest).limit(1)):
            return self._packer.unpack(packed)
        if self._was_pruned(id_):
            whose = f"The trace of episode {id_}" if id_ else "The last trace"
            raise NotFound(f"{whose} was pruned, being older than the setting db.trace_days. What was said is kept.")
        raise NotFound(f"There is no trace of episode {id_}." if id_ else "There is no trace yet. Ask something first.")

    def _was_pruned(self, id_: str | None) -> bool:
        through = State(self._scope).bookmark(PRUNED_THROUGH)
        pruned = self._scope.select(episodes, episodes.c.id).where(episodes.c.id == id_, episodes.c.seq <= through)
        return bool(self._scope.db.value(pruned) if id_ else through)

    def _update(self, id_: str, **values: object) -> None:
        self._scope.db.change(_updating(*values), {"whose": self._scope.user, "episode": id_, **values})


def reply_id(episode: str) -> str:
    """The id of the record that holds an episode's reply."""
    return f"{episode}:reply"


def _question(message: Record) -> str | None:
    asked = question(message.text)
    return asked and digest(asked, 8)
