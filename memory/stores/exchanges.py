"""Maps digests of OpenAI clients' messages to episodes, so that history that is sent again is recognised."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wakeful.cognition.types.records import CONVERSATION, EDITED
from wakeful.memory.db.schema import episodes, exchanges, records
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.episodes import reply_id


@dataclass(frozen=True)
class Exchange:
    """The episode in which a message first arrived."""

    episode: str
    thread: str


class Exchanges:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def find(self, digests: Iterable[str]) -> dict[str, Exchange]:
        query = self._scope.select(exchanges, exchanges.c.digest, episodes.c.id, episodes.c.thread).join(
            episodes, (episodes.c.user == exchanges.c.user) & (episodes.c.id == exchanges.c.episode)
        )
        rows = self._scope.db.rows(query.where(exchanges.c.digest.in_(list(digests))))
        return {row.digest: Exchange(row.id, row.thread) for row in rows}

    def note(self, episode: str, digests: Iterable[str]) -> None:
        self._scope.put(exchanges, *({"digest": digest, "episode": episode} for digest in set(digests)))

    def after(self, episode: str) -> list[str]:
        """The episodes that clients have begun in this one's thread, on later messages."""
        scope = self._scope
        turns = scope.select(episodes, episodes.c.id, episodes.c.thread, records.c.seq).join(
            records, (records.c.user == episodes.c.user) & (records.c.id == episodes.c.message)
        )
        if not (own := scope.db.row(turns.where(episodes.c.id == episode))):
            return []
        later = scope.db.values(turns.where(episodes.c.thread == own.thread, records.c.seq > own.seq))
        query = scope.select(exchanges, exchanges.c.episode).where(scope.among(exchanges.c.episode, later))
        return list(scope.db.values(query.distinct())) if later else []

    def switch_branch(self, left: Sequence[str], followed: Sequence[str]) -> None:
        """Take the turns of the `left` episodes out of the history, and put any of the `followed` back."""
        scope = self._scope
        with scope.db.transaction():
            for ids, was, now in ((left, CONVERSATION, EDITED), (followed, EDITED, CONVERSATION)):
                turns = scope.select(episodes, episodes.c.message).where(scope.among(episodes.c.id, ids))
                messages = [*filter(None, scope.db.values(turns))]
                tries = scope.select(episodes, episodes.c.id).where(scope.among(episodes.c.message, messages))
                said = [*messages, *map(reply_id, scope.db.values(tries))]  # a reply may have been regenerated
                chosen = scope.among(records.c.id, said), records.c.source == was
                scope.db.write(scope.update(records).where(*chosen).values(source=now))
