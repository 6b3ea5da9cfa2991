"""Matches the history that an OpenAI client resends, with no ids, to stored turns, so each message is stored once."""

import json
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import chain

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from wakeful.cognition.language.words import overlap
from wakeful.cognition.types.erasure import ERASED
from wakeful.memory.db.digests import digest
from wakeful.memory.db.scope import new_id
from wakeful.memory.home import Stores
from wakeful.memory.stores.episodes import Episodes
from wakeful.memory.stores.exchanges import Exchange

MAX_EXCHANGES = 250
REGENERATE_WITHIN = timedelta(minutes=10)
"""Within this time, repeating a chat's opening message regenerates its reply. Later, it starts a new chat."""


@dataclass
class Said:
    """A user's message, and what the assistant answered."""

    message: str
    replies: list[str] = field(default_factory=list)
    files: Sequence[object] = ()

    @property
    def digest(self) -> str:
        return _digest(self.message, *self.replies)

    def digest_after(self, before: "Said | None") -> str:
        """Identifies the message by the exchange before it. This works when its reply is missing or was edited."""
        return _digest("after", before.digest if before else "", self.message)


@dataclass(frozen=True)
class Placed:
    """Where a request belongs in the store."""

    thread: str
    episode: str
    unseen: list[BaseMessage]
    """The messages of the history that are not stored yet, such as those of a chat with another model."""
    regenerate_as: str | None = None
    left_behind: Sequence[str] = ()
    """The episodes that the client has abandoned, by editing a message or regenerating an earlier reply."""
    followed: Sequence[str] = ()
    """The stored episodes that are in the request's history."""


def place(history: Sequence[Said], asked: Said, thread: str | None, stores: Stores, *, is_retry: bool) -> Placed:
    """Choose a request's thread and episode. With no `thread`, it is that of the last exchange that is stored."""
    exchanges, episodes = stores.exchanges, stores.episodes
    opening = [said for said in history if not said.message]  # a greeting, or what is left of a trimmed exchange
    history = [said for said in history if said.message][-MAX_EXCHANGES:]
    marks = [(said.digest, said.digest_after(before)) for before, said in zip([None, *history], history, strict=False)]
    own = asked.digest_after(history[-1] if history else None)
    with_files = _digest(own, json.dumps(asked.files))
    with stores.transaction():
        known = exchanges.find([own, with_files, *chain(*marks)])
        found = [known.get(whole) or known.get(in_place) for whole, in_place in marks]
        if found and found[0] and not _could_be(found[0], history[0], known, episodes):
            found[0] = None
        last = found[-1] if found and thread in (None, found[-1] and found[-1].thread) else None
        later = exchanges.after(last.episode) if last and _began(last, history[-1], episodes) else []
        followed = [each.episode for each in found if each]
        again = known.get(with_files) if asked.files else known.get(own)
        if again and thread in (None, again.thread):
            reply, others = episodes.reply(again.episode), [id_ for id_ in later if id_ != again.episode]
            same = Placed(again.thread, again.episode, [], None, others, [*followed, again.episode])
            if reply is None:
                return same
            is_meant_again = not (again.episode in later or _is_the_last_turn(again, history, stores))
            if not (is_meant_again or reply.outcome == "cancelled" or again.thread == ERASED or not reply.text):
                if is_retry:
                    return same
                exchanges.note(attempt := new_id(), [own, with_files])
                return replace(same, regenerate_as=attempt)
        threads = [each.thread for each in found if each and each.thread != ERASED]
        unseen = [said for said, exchange in zip(history, found, strict=True) if not exchange]
        placed = Placed(
            thread or (threads[-1] if threads else f"chat-{new_id()[:8]}"),
            new_id(),
            [each for said in ([] if any(found) else opening) + unseen for each in _messages(said)],
            left_behind=later,
            followed=followed,
        )
        exchanges.note(placed.episode, [own, with_files, *(said.digest for said in unseen)])
    return placed


def _began(stored: Exchange, said: Said, episodes: Episodes) -> bool:
    """Whether this message started its episode. False for history sent with a later one, such as few-shot examples."""
    episode = episodes.get(stored.episode)
    return bool(episode and episode.message) and episodes.message(stored.episode).text.strip() == said.message


def _could_be(stored: Exchange, first: Said, known: Container[str], episodes: Episodes) -> bool:
    """Whether a first exchange matches the stored one. Many chats open alike, so the replies must be similar too."""
    if first.digest in known or not first.replies:
        return True
    reply = episodes.reply(stored.episode)
    return not reply or not reply.text or overlap(reply.text, " ".join(first.replies)) >= 0.5


def _is_the_last_turn(earlier: Exchange, history: Sequence[Said], stores: Stores) -> bool:
    """Whether the request repeats the user's last turn. If its history already holds that turn, it is a new one."""
    last, reply = stores.episodes.last_turn(), stores.episodes.reply(earlier.episode)
    if not (last and reply) or last.episode != earlier.episode:
        return False
    is_loop = bool(history) and (history[-1].message, history[-1].replies) == (last.text.strip(), [reply.text])
    return not is_loop and (bool(history) or stores.scope.now() - last.time < REGENERATE_WITHIN)


def _messages(said: Said) -> list[BaseMessage]:
    own: list[BaseMessage] = [HumanMessage(said.message, id=f"{said.digest}:message")] if said.message else []
    return own + [AIMessage(reply, id=f"{said.digest}:reply:{at}") for at, reply in enumerate(said.replies)]


def _digest(*texts: str) -> str:
    return digest(json.dumps([text.strip() for text in texts]), 12)
