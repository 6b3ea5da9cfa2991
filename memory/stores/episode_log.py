"""`mind.episodes`: summaries of past episodes, and the list of threads."""

import builtins
from datetime import datetime
from typing import Any

from sqlalchemy import select, text

from wakeful.cognition.attention.self_state import SelfState
from wakeful.cognition.language.words import terms
from wakeful.cognition.types.episodes import Kind
from wakeful.cognition.types.erasure import ERASED
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import MAX_NAME_CHARACTERS, accept_count, accept_name, accept_text
from wakeful.cognition.types.replies import Outcome
from wakeful.memory.db.schema import LIVE_TRUSTED, OF_HEARTBEATS, episodes, records
from wakeful.memory.db.scope import Scope
from wakeful.memory.recall.keywords import Keywords
from wakeful.memory.stores.episodes import reply_id
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.threads import Thread, Threads
from wakeful.memory.stores.traces import skim_trace

MAX_EPISODES = 5000
"""The most that one call lists, and that a search finds."""
SEARCHED_AS_TEXT = 4000
"""How many of the latest records a search reads as text, of turns and again of background work."""


class EpisodeSummary(Frozen):
    id: str
    thread: str
    kind: Kind | None
    time: datetime | None
    message: str | None
    """None for sleep and thought, which begin with no message."""
    reply: str | None
    outcome: Outcome | None
    finished: bool
    tokens: int | None
    """Like the self-state, it is known while the trace is kept."""
    self_state: SelfState | None


class EpisodeLog:
    def __init__(self, scope: Scope, records: Records, keywords: Keywords, threads: Threads) -> None:
        self._scope = scope
        self._records = records
        self._keywords = keywords
        self._threads = threads

    def list(
        self, thread: str | None = None, limit: int = 50, offset: int = 0, *, query: str | None = None
    ) -> builtins.list[EpisodeSummary]:
        """Turns, background work, sleeps and thoughts, newest first. `mind.trace` has the whole of each.

        With `query`, those whose message, reply, attachment or tool output has all its words.
        """
        count, offset = accept_count(limit, "limit", MAX_EPISODES), max(offset, 0)
        chosen = self._scope.select(episodes, episodes.c.seq)
        if thread is not None:
            chosen = chosen.where(episodes.c.thread == accept_name(thread, "thread"))
        if query is not None:
            ids = self._saying(accept_text(query, "query", 1000), offset + count if thread is None else MAX_EPISODES)
            chosen = chosen.where(self._scope.among(episodes.c.id, ids))
        order = episodes.c.seq if query is None else episodes.c.seq + 0  # + 0: or SQLite would scan all in order
        seqs = self._scope.db.values(chosen.order_by(order.desc()).limit(count).offset(offset))
        rows = self._scope.db.rows(self._scope.lookup(episodes.c.seq, seqs).order_by(episodes.c.seq.desc()))
        said = {r.id: r for r in self._records.get(id_ for row in rows for id_ in (row.message, reply_id(row.id)))}
        return [self._summary(row, said) for row in rows]

    def get(self, episode: str) -> EpisodeSummary:
        """One episode, even if its trace has been pruned."""
        row = self._scope.db.row(self._scope.select(episodes).where(episodes.c.id == accept_name(episode, "episode")))
        if row is None:
            raise NotFound(f"There is no episode {episode}.")
        return self._summary(row, {r.id: r for r in self._records.get([row.message, reply_id(row.id)])})

    def threads(self, limit: int | None = None) -> builtins.list[Thread]:
        """The conversations with the user, the latest first."""
        return self._threads.latest(None if limit is None else accept_count(limit, "limit"))

    def rename(self, thread: str, title: str | None) -> Thread:
        """Give a thread a title, or with None let its first message be that again. Its name stays as it is."""
        if title is not None:
            title = " ".join(accept_text(title, "title", MAX_NAME_CHARACTERS).split())
        with self._scope.db.transaction():
            self._threads.set_title(accept_name(thread, "thread"), title)
            if not (found := self._threads.find(thread)):
                raise NotFound(f"There is no thread {thread}. It begins with its first message.")
        return found

    def _saying(self, words: str, needed: int) -> set[str]:
        """The ids of the episodes that have the words, or at least of the `needed` latest.

        The keyword index lacks background work, small talk and the commonest words, so text is searched too.
        """
        scope, wanted, found = self._scope, terms(words), set[str]()
        for depth in (min(3 * needed, MAX_EPISODES), MAX_EPISODES) if wanted else ():  # an episode has several records
            indexed = self._keywords.holding(wanted, depth, [records.c.episode.is_not(None)])
            found.update(scope.db.values(scope.lookup(records.c.seq, indexed, records.c.episode)))
            if len(found) >= needed or len(indexed) < depth:
                break
        for kind in (LIVE_TRUSTED, OF_HEARTBEATS):
            latest = scope.select(records, records.c.episode, records.c.text).where(text(kind))
            said = latest.order_by(records.c.seq.desc()).limit(SEARCHED_AS_TEXT).subquery()
            has_them = (said.c.text.icontains(word, autoescape=True) for word in words.split())
            found.update(scope.db.values(select(said.c.episode).where(said.c.episode.is_not(None), *has_them)))
        return found

    def _summary(self, row: Any, said: dict[str, Any]) -> EpisodeSummary:
        trace = skim_trace(row.trace)[1] if row.trace else {}
        message, reply = said.get(row.message), said.get(reply_id(row.id))
        return EpisodeSummary(
            id=row.id,
            thread=row.thread,
            kind=row.kind,
            time=message.time if message else self._scope.accept_time(trace.get("time"), "time"),
            message=message.text if message else ERASED if row.reply else None,
            reply=reply and reply.text,
            outcome=row.reply["outcome"] if row.reply else trace.get("outcome"),
            finished=row.finished,
            tokens=trace.get("tokens"),
            self_state=trace.get("self_state") if row.message else None,
        )
