"""The store of episodes.

An episode is one run of a graph: a turn, background work, a sleep or a thought. Its row holds its trace and outcome.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, func

from wakeful.cognition.language.cues import question, tells_something
from wakeful.cognition.types.episodes import Trigger
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.records import HEARTBEAT, Record
from wakeful.cognition.types.replies import Outcome, Reply
from wakeful.cognition.types.trace import Trace
from wakeful.memory.db.digests import digest
from wakeful.memory.db.schema import episodes, instructions, records
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.state import State
from wakeful.memory.stores.traces import TracePacker

MAX_ASKINGS = 200
_HOSTED = "hosted"
PRUNED_THROUGH = "pruned-through"
"""The bookmark at the last episode whose trace was pruned."""
_NEWEST_FIRST = episodes.c.seq.desc()


@dataclass(frozen=True)
class StoredEpisode:
    id: str
    thread: str
    message: str
    """The id of the record that began it."""
    goal: str | None
    job: str | None
    origin: str | None
    finished: bool
    outcome: Outcome | None


class Episodes:
    def __init__(self, scope: Scope, records: Records) -> None:
        self._scope = scope
        self._records = records
        self._packer = TracePacker(scope)

    def begin(
        self, id_: str, trigger: Trigger, message: Record, *, origin: str | None = None, hosted: bool
    ) -> StoredEpisode:
        """`message` is the record of the trigger's text. `origin` is the first episode on it, if this is another."""
        row = {"id": id_, "message": message.id, "origin": origin, "finished": False}
        row |= trigger.model_dump(include={"thread", "kind", "goal", "job", "deliberate"})
        if not tells_something(message.text):
            row["question"] = _question(message)
        if trigger.instructions:
            row["instructions"] = name = digest(trigger.instructions, 12)
            self._scope.add(instructions, {"digest": name, "text": trigger.instructions})
        self._scope.add(episodes, row)
        if hosted:
            self._records.link(_HOSTED, id_, [message.id])
        return StoredEpisode(
            id_, trigger.thread, message.id, trigger.goal, trigger.job, origin, finished=False, outcome=None
        )

    def trigger(self, id_: str) -> Trigger:
        message = self.message(id_)
        (row,) = self._scope.db.rows(self._scope.select(episodes).where(episodes.c.id == id_))
        query = self._scope.select(instructions, instructions.c.text).where(instructions.c.digest == row.instructions)
        if not (told := self._scope.db.value(query) or "") and row.instructions:
            raise NotFound(f"The system message of episode {id_} has been erased or pruned. Send the message again.")
        return self._scope.typed(Trigger, row, text=message.text, instructions=told, deliberate=bool(row.deliberate))

    def attempts(self, episode: StoredEpisode) -> list[str]:
        """The ids of the other episodes on the same message, of which this one is a regeneration."""
        if not (origin := episode.origin):
            return []
        found = self._read(
            episodes.c.thread == episode.thread, (episodes.c.id == origin) | (episodes.c.origin == origin)
        )
        return [other.id for other in found if other.id != episode.id]

    def on_the_messages_of(self, ids: Sequence[str]) -> list[StoredEpisode]:
        """These episodes, and then their regenerations."""
        return [each for column in episodes.c["id", "origin"] for each in self._read(self._scope.among(column, ids))]

    def leave_to_host(self, id_: str) -> None:
        """Mark an episode as hosted, because it waits for a tool that only its client can run."""
        self._records.link(_HOSTED, id_, [self.message(id_).id])

    def is_hosted(self, id_: str) -> bool:
        """Whether it runs inside another agent, as middleware or with a client's tools. Only that can finish it."""
        return bool(self._records.sources_of(_HOSTED, id_))

    def ends_erased(self, thread: str) -> bool:
        """Whether the thread's last turn has been erased, in whole or in part."""
        query = self._scope.select(episodes, *episodes.c["id", "message", "reply"]).where(episodes.c.thread == thread)
        last = self._scope.db.row(query.order_by(_NEWEST_FIRST).limit(1))
        return bool(last and last.reply and (not last.message or self._records.erased([reply_id(last.id)])))

    def askings(self, message: Record) -> list[str]:
        """The ids of earlier messages that only asked the same question, and of their replies."""
        if not (asked := _question(message)):
            return []
        query = self._scope.select(episodes, *episodes.c["id", "message"]).where(episodes.c.question == asked)
        rows = self._scope.db.rows(query.order_by(_NEWEST_FIRST).limit(MAX_ASKINGS))
        return [id_ for row in rows for id_ in (row.message, reply_id(row.id))]

    def get(self, id_: str) -> StoredEpisode | None:
        return next(iter(self._read(episodes.c.id == id_)), None)

    def message(self, id_: str) -> Record:
        """The record that began an episode."""
        stored = self.get(id_)
        if found := self._records.get([stored.message] if stored and stored.message else []):
            return found[0]
        raise NotFound(f"There is no episode {id_} that began with a message.")

    def unfinished(self, thread: str | None = None) -> list[StoredEpisode]:
        """Oldest first."""
        return [stored for stored in self._read(~episodes.c.finished) if thread in (None, stored.thread)]

    def last_turn(self) -> Record | None:
        """The message of the user's latest turn, with that turn's id as its `episode`."""
        query = self._scope.select(episodes, *episodes.c["id", "message"]).order_by(_NEWEST_FIRST).limit(1)
        last = self._scope.db.row(query.where(episodes.c.message.is_not(None), episodes.c.kind == "message"))
        found = self._records.get([last.message] if last else [])
        return found[0].model_copy(update={"episode": last.id}) if last and found else None

    def unasked_since(self, since: datetime) -> list[datetime]:
        """When each episode that the mind began unprompted last wrote a record. Jobs do not count."""
        its_own = (episodes.c.user == records.c.user) & (episodes.c.id == records.c.episode) & episodes.c.job.is_(None)
        query = self._scope.select(records, func.max(records.c.time)).join(episodes, its_own)
        query = query.where(records.c.time > since, records.c.source == HEARTBEAT).group_by(records.c.episode)
        return list(map(self._scope.local, self._scope.db.values(query)))

    def recently_used(self) -> set[str]:
        """The ids of the top three sources of each of the last 20 replies."""
        query = self._scope.select(episodes, episodes.c.reply).order_by(_NEWEST_FIRST).limit(20)
        return {source for kept in self._scope.db.values(query) if kept for source in kept["sources"][:3]}

    def save_trace(self, trace: Trace, shown: Sequence[str]) -> None:
        """`shown` are the ids of the records that it may quote, apart from its bids' sources and its own reply."""
        bid = [source for one in trace.passes for entry in one.entries for source in entry.bid.sources]
        with self._scope.db.transaction():
            self._update(trace.episode, trace=self._packer.pack(trace, [*shown, *bid, reply_id(trace.episode)]))

    def keep_background(self, trace: Trace, quoted: Sequence[str]) -> None:
        """Store the trace of a sleep, thought or deliberation, unless a record that it quotes was erased meanwhile."""
        with self._scope.db.transaction():
            if not self._records.still_hold(quoted):
                return
            self._scope.add(episodes, {"id": trace.episode, "thread": trace.thread, "finished": True})
            statement = self._scope.update(episodes).where(episodes.c.id == trace.episode)
            self._scope.db.write(statement.values(trace=self._packer.pack(trace, quoted)))
            self._records.link("episode", trace.episode, quoted)

    def finish(self, reply: Reply) -> None:
        """Close an episode. Its reply's text and sources are records, so only their ids are kept here."""
        kept = reply.model_dump(mode="json", include={"outcome", "violations", "warnings"})
        self._update(reply.episode, finished=True, reply={**kept, "sources": [s.id for s in reply.sources]})

    def reply(self, id_: str) -> Reply | None:
        """The reply of a finished episode."""
        if not (
            kept := self._scope.db.value(self._scope.select(episodes, episodes.c.reply).where(episodes.c.id == id_))
        ):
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
        if packed := self._scope.db.value(query.order_by(_NEWEST_FIRST).limit(1)):
            return self._packer.unpack(packed)
        if self._was_pruned(id_):
            whose = f"The trace of episode {id_}" if id_ else "The last trace"
            raise NotFound(f"{whose} was pruned, being older than the setting db.trace_days. What was said is kept.")
        raise NotFound(f"There is no trace of episode {id_}." if id_ else "There is no trace yet. Ask something first.")

    def _was_pruned(self, id_: str | None) -> bool:
        through = State(self._scope).bookmark(PRUNED_THROUGH)
        pruned = self._scope.select(episodes, episodes.c.id).where(episodes.c.id == id_, episodes.c.seq <= through)
        return bool(self._scope.db.value(pruned) if id_ else through)

    def _read(self, *conditions: ColumnElement[bool]) -> list[StoredEpisode]:
        names = "id", "thread", "message", "goal", "job", "origin", "finished"
        query = self._scope.select(episodes, *episodes.c[names], episodes.c.reply).where(*conditions)
        rows = self._scope.db.rows(query.order_by(episodes.c.seq + 0))  # + 0: or SQLite would scan all in order
        return [
            StoredEpisode(**dict(zip(names, row, strict=False)), outcome=(row.reply or {}).get("outcome"))
            for row in rows
        ]

    def _update(self, id_: str, **values: object) -> None:
        """Only an unfinished episode can change."""
        statement = self._scope.update(episodes).where(episodes.c.id == id_, ~episodes.c.finished)
        self._scope.db.write(statement.values(values))


def drop_unused_instructions(scope: Scope) -> None:
    """A system message is kept while an episode that had it is unfinished, or has its trace."""
    needed = scope.select(episodes, episodes.c.instructions).where(
        episodes.c.instructions.is_not(None), ~episodes.c.finished | episodes.c.trace.is_not(None)
    )
    scope.db.write(scope.delete(instructions).where(instructions.c.digest.not_in(needed)))


def reply_id(episode: str) -> str:
    """The id of the record that holds an episode's reply."""
    return f"{episode}:reply"


def _question(message: Record) -> str | None:
    asked = question(message.text)
    return asked and digest(asked, 8)
