"""`Mind`, the way in from Python."""

import copy
import os
from collections.abc import AsyncIterator, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from langchain_core.language_models import BaseChatModel

from wakeful.app.assembly import Assembly
from wakeful.app.settings import load_settings
from wakeful.app.turns import Turn
from wakeful.cognition.errors import NotFound
from wakeful.cognition.limits import accept_name
from wakeful.cognition.replies import Reply, Revised, Token
from wakeful.cognition.trace import Trace
from wakeful.graphs.view import Specialist
from wakeful.memory.memory import Memory
from wakeful.memory.rules import Rules
from wakeful.memory.scope import Clock
from wakeful.memory.search.entities import Entities
from wakeful.tools.foreign import ToolLike


class Mind:
    """One user's lasting mind. Opening it runs nothing, and it may be used from many threads.

    `model` is a chat model or "provider:name", and `clock` returns an aware datetime. Any setting can be given as a
    keyword, a section as a dict: `Mind(timezone="Europe/Berlin", rules={"judge": True})`.
    """

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        user: str | None = None,
        model: BaseChatModel | str | None = None,
        tools: Sequence[ToolLike] = (),
        specialists: Sequence[Specialist] = (),
        clock: Clock | None = None,
        **settings: Any,
    ) -> None:
        loaded = load_settings({"home": home, "user": user, "model": model, **settings})
        accept_name(loaded.user, "user")
        self._assembly = Assembly(loaded, tools or (), specialists or (), clock or (lambda: datetime.now(UTC)))
        self._faculties = self._assembly.faculties(None)
        self._is_view = False

    @property
    def home(self) -> Path:
        return self._assembly.home.path

    @property
    def user(self) -> str:
        return self._faculties.stores.scope.user

    @property
    def memory(self) -> Memory:
        return self._faculties.stores.memory

    @property
    def rules(self) -> Rules:
        return Rules(self._faculties.stores.rules)

    @property
    def entities(self) -> Entities:
        return Entities(self._faculties.stores.associations)

    def ask(self, text: str, thread: str = "main", episode: str | None = None) -> Reply:
        """Take one turn. Asking again with the same `episode` finishes that turn, or returns its stored reply."""
        return self._turn(text, thread, episode).ask()

    async def aask(self, text: str, thread: str = "main", episode: str | None = None) -> Reply:
        return await self._turn(text, thread, episode).aask()

    def stream(
        self, text: str, thread: str = "main", episode: str | None = None, *, drafts: bool = False
    ) -> Iterator[Token | Revised | Reply]:
        """Yield `Token`s, then the `Reply`. With `drafts`, tokens come unvalidated, and `Revised` takes them back."""
        return self._turn(text, thread, episode, drafts=drafts).stream()

    def astream(
        self, text: str, thread: str = "main", episode: str | None = None, *, drafts: bool = False
    ) -> AsyncIterator[Token | Revised | Reply]:
        return self._turn(text, thread, episode, drafts=drafts).astream()

    def trace(self, episode: str | None = None) -> Trace:
        """The account of an episode, by default the latest."""
        return self._faculties.stores.episodes.trace(episode)

    def feedback(self, episode: str, *, helpful: bool) -> None:
        """Strengthen or weaken the associations that an episode's reply rested on."""
        stores = self._faculties.stores
        if not stores.episodes.get(episode):
            raise NotFound(f"There is no episode {episode}.")
        stores.associations.feedback(episode, helpful=helpful)

    def for_user(self, user: str) -> Self:
        """Another user's mind in the same home. It shares this one's database, embedder, index and models."""
        view = copy.copy(self)
        view._faculties = self._assembly.faculties(accept_name(user, "user"))
        view._is_view = True
        return view

    def close(self) -> None:
        """Close the home. Closing a view from `for_user` does nothing."""
        if not self._is_view:
            self._assembly.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Mind({str(self.home)!r}, user={self.user!r})"

    def _turn(self, text: str, thread: str, episode: str | None, *, drafts: bool = False) -> Turn:
        return Turn(self._assembly, self._faculties.stores, text, thread, episode, drafts=drafts)
