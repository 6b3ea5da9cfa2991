"""Matches the history that an OpenAI client resends, with no ids, to stored turns, so each message is stored once."""

import hashlib
import json
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import chain

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from wakeful.cognition.language.words import overlap
from wakeful.cognition.types.erasure import ERASED
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.stores.episodes import Episodes
from wakeful.memory.stores.exchanges import Exchange, Exchanges

MAX_EXCHANGES = 250
RETRY = timedelta(minutes=2)
"""For how long the same opening message, with nothing said in between, is a client's retry and not a new chat."""


@dataclass
class Said:
    """A user's message, and what the assistant answered."""

    message: str
    replies: list[str] = field(default_factory=list)

    @property
    def digest(self) -> str:
        return _digest(self.message, *self.replies)

    def digest_after(self, before: "Said | None") -> str:
        """Identifies the message by the exchange before it. This works when its reply is missing or was edited."""
        return _digest("after", before.digest if before else "", self.message)


@dataclass(frozen=True)
class Placed:
    thread: str
    episode: str
    unseen: list[BaseMessage]
    """The messages of the history that are not stored yet, such as those of a chat with another model."""


def place(history: Sequence[Said], message: str, thread: str | None, scope: Scope, episodes: Episodes) -> Placed:
    """Choose a request's thread and episode. With no `thread`, it is that of the last exchange that is stored."""
    exchanges = Exchanges(scope)
    opening = [said for said in history if not said.message]  # a greeting, or what is left of a trimmed exchange
    history = [said for said in history if said.message][-MAX_EXCHANGES:]
    marks = [(said.digest, said.digest_after(before)) for before, said in zip([None, *history], history, strict=False)]
    own = Said(message).digest_after(history[-1] if history else None)
    with scope.db.transaction():
        known = exchanges.find([own, *chain(*marks)])
        again = known.get(own)
        if again and thread in (None, again.thread) and _is_retry(again, history, episodes, scope.now()):
            return Placed(again.thread, again.episode, [])
        found = [known.get(whole) or known.get(in_place) for whole, in_place in marks]
        if found and found[0] and not _could_be(found[0], history[0], known, episodes):
            found[0] = None
        threads = [each.thread for each in found if each and each.thread != ERASED]
        unseen = [said for said, exchange in zip(history, found, strict=True) if not exchange]
        placed = Placed(
            thread or (threads[-1] if threads else f"chat-{new_id()[:8]}"),
            new_id(),
            [each for said in ([] if any(found) else opening) + unseen for each in _messages(said)],
        )
        exchanges.note(placed.episode, [own, *(said.digest for said in unseen)])
    return placed


def _could_be(stored: Exchange, first: Said, known: Container[str], episodes: Episodes) -> bool:
    """Many chats open with the same words, so the first exchange must also be like the stored one in its reply."""
    if first.digest in known or not first.replies:
        return True
    reply = episodes.reply(stored.episode)
    return not reply or not reply.text or overlap(reply.text, " ".join(first.replies)) >= 0.5


def _is_retry(earlier: Exchange, history: Sequence[Said], episodes: Episodes, now: datetime) -> bool:
    """The same words after the same reply may well be meant again, so only the user's last turn can be repeated."""
    last, reply = episodes.last_turn(), episodes.reply(earlier.episode)
    if reply is None:
        return True
    if reply.outcome == "cancelled" or not last or last.episode != earlier.episode:
        return False
    is_loop = bool(history) and (history[-1].message, history[-1].replies) == (last.text.strip(), [reply.text])
    return not is_loop and (bool(history) or now - last.time < RETRY)


def _messages(said: Said) -> list[BaseMessage]:
    own: list[BaseMessage] = [HumanMessage(said.message, id=f"{said.digest}:message")] if said.message else []
    return own + [AIMessage(reply, id=f"{said.digest}:reply:{at}") for at, reply in enumerate(said.replies)]


def _digest(*texts: str) -> str:
    return hashlib.blake2s(json.dumps([text.strip() for text in texts]).encode(), digest_size=12).hexdigest()
