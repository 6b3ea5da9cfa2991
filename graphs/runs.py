"""What every graph needs of LangGraph: a run's context, config and user, and nodes that serve sync and async runs."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from uuid import UUID

from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langgraph.config import get_config
from langgraph.runtime import Runtime, get_runtime
from langgraph_sdk.auth.types import StudioUser
from pydantic import BaseModel, Field
from pydantic_core import to_jsonable_python

from wakeful.cognition.types.errors import InvalidInput
from wakeful.tools.threads import in_thread

ANY_USER = "wakeful:any-user"
"""The permission to name any user in the run's context, as Studio does. Only local development grants it."""

tools_user: ContextVar[str | None] = ContextVar("wakeful_tools_user", default=None)
"""The turn's user, set while the middleware runs a tool. A resumed run may have no context to read it from."""

UserChoice = str | Callable[[Runtime[Any]], str | int | UUID | None] | None
"""Whose memory an adapter uses: a name, or a function of the run's runtime."""
_USER_KEYS = ("user", "user_id")

Update = dict[str, Any]
"""What a node returns: the channels that it changed."""


class NoContext(InvalidInput):
    """LangGraph does not keep a run's context, so a resumed run may have none."""


class Context(BaseModel):
    """What a run may be told. All of it is optional."""

    user: str | None = Field(None, description="Whose memory to use. An authenticated identity takes precedence.")
    user_id: str | int | UUID | None = Field(None, description="The same, as many LangGraph apps name it.")
    thread: str | None = Field(None, description="The conversation's name. By default it is the run's thread id.")
    episode: str | None = Field(None, description="The turn's id. By default it is the id of the user's message.")
    deliberate: bool = Field(False, description="Answer by deliberation, in six model calls.")
    drafts: bool = Field(False, description="Write each draft's tokens to the custom stream, before validation.")


@dataclass(frozen=True)
class Run:
    """The LangGraph run that the calling code is inside."""

    config: RunnableConfig = field(default_factory=get_config)
    runtime: Runtime[Any] = field(default_factory=get_runtime)
    choice: UserChoice = None

    def from_context(self, name: str) -> Any:
        """A field of the context, which a parent graph may pass as a dict, as its own object or not at all."""
        return _field(self.runtime.context, name)

    def from_config(self, name: str) -> Any:
        return self.config.get("configurable", {}).get(name)

    @property
    def user(self) -> str | None:
        """The authenticated identity, else the adapter's choice, else the user in the context or in `configurable`."""
        server = getattr(self.runtime, "server_info", None)
        caller = (server and server.user) or self.from_config("langgraph_auth_user")
        identity = _field(caller, "identity")
        may_choose = isinstance(caller, StudioUser) or ANY_USER in (_field(caller, "permissions") or ())
        first = (None if may_choose else identity) or self._chosen() or self.from_context("user")
        # A server may copy the caller's identity to `user_id`, and an app may keep an object of its own under `user`.
        named = (self.from_context("user_id"), *map(self.from_config, _USER_KEYS))
        others = (each for each in named if isinstance(each, str | int | UUID) and each not in ("", identity))
        user = first or next(others, tools_user.get())
        return str(user) if isinstance(user, int | UUID) else user

    def _chosen(self) -> Any:
        if not callable(self.choice):
            return self.choice
        try:
            return self.choice(self.runtime)
        except (AttributeError, TypeError) as error:
            if self.runtime.context is not None:
                raise
            raise NoContext("The function given as `user` needs the run's context. Pass one.") from error

    @property
    def went_back(self) -> bool:
        """Whether the run starts from a named checkpoint, as a fork or a chat UI's "regenerate" does."""
        return bool(self.config.get("metadata", {}).get("checkpoint_id"))


def node(name: str, function: Callable[[Any], Update]) -> Runnable[Any, Update]:
    """An ordinary function as a node. An async run calls it on a thread of its own, where it can still be cancelled."""
    return RunnableLambda(function, partial(in_thread, function), name)


def as_json(update: Update) -> Update:
    """Channels hold plain JSON, since a checkpointer may not give other objects back as they were."""
    return dict(to_jsonable_python(update))


def _field(holder: object, name: str) -> Any:
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)
