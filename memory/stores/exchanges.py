"""Maps digests of OpenAI clients' messages to episodes, so that history that is sent again is recognised."""

from collections.abc import Iterable
from dataclasses import dataclass

from wakeful.memory.db.schema import episodes, exchanges
from wakeful.memory.db.scope import Scope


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
