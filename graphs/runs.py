"""What the nodes of every graph share: the run's user, one body for sync and async, and waiting for a lease."""

import time
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from uuid import UUID

from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langgraph.runtime import Runtime, get_runtime
from langgraph_sdk.auth.types import StudioUser

from wakeful.cognition.types.errors import InvalidInput, ThreadBusy
from wakeful.cognition.types.replies import Reply
from wakeful.graphs.cycle.state import Context
from wakeful.graphs.faculties import Faculties
from wakeful.memory.home import Stores
from wakeful.memory.stores.leases import Lease
from wakeful.tools.threads import in_thread, pause

PATIENCE = 600
"""Seconds that a run waits for its lease."""
ANY_USER = "wakeful:any-user"
"""The permission of a developer on their own machine, who may name the user in the context as Studio does."""
OWN_TURN = "wakeful_own_turn"
"""The key in a run's config that holds its `OwnTurn`."""

tools_user: ContextVar[str | None] = ContextVar("wakeful_tools_user", default=None)
"""Inside a tool that the middleware runs, whose turn it is. A resumed run may have come with no context."""

Update = dict[str, Any]
FacultiesFor = Callable[[str | None], Faculties]


@dataclass
class OwnTurn:
    """A turn that a `Mind` runs itself, with its own checkpointer. No client's JSON can pass for one."""

    faculties_for: FacultiesFor
    """That of the `Mind`'s graph. Another graph, which a tool may run, inherits the config but not the turn."""
    context: Context
    holder: str
    """The `Mind` names the run's lease, so that it can release it whatever happens."""
    background: bool
    reply: Reply | None = None
    """Left here as the run ends."""


@dataclass(frozen=True)
class Run:
    """One run of a graph, as a node finds it."""

    config: RunnableConfig
    runtime: Runtime[Any]
    faculties_for: FacultiesFor

    def told(self, name: str) -> Any:
        """A field of the context, which a parent graph may pass as a dict, as its own object or not at all."""
        return _field(self.own.context if self.own else self.runtime.context, name)

    def configured(self, name: str) -> Any:
        return self.config.get("configurable", {}).get(name)

    @property
    def own(self) -> OwnTurn | None:
        turn = self.configured(OWN_TURN)
        return turn if isinstance(turn, OwnTurn) and turn.faculties_for == self.faculties_for else None

    @property
    def user(self) -> str | None:
        """The authenticated identity, or else the user in the context."""
        server = getattr(self.runtime, "server_info", None)
        caller = (server and server.user) or self.configured("langgraph_auth_user")
        if not caller or isinstance(caller, StudioUser) or ANY_USER in (_field(caller, "permissions") or ()):
            caller = None
        user = _field(caller, "identity") or self.told("user") or tools_user.get()
        return str(user) if isinstance(user, int | UUID) else user or None

    @cached_property
    def faculties(self) -> Faculties:
        return self.faculties_of(self.user)

    def faculties_of(self, user: str | None) -> Faculties:
        if self.user not in (None, user):
            raise InvalidInput("This turn belongs to another user.")
        faculties = self.faculties_for(user)
        if not self.told("drafts"):
            return faculties
        write = self.runtime.stream_writer
        return replace(faculties, audience=lambda text: write({"draft": text}))


def Node(name: str, function: Callable[[Any, Run], Update], faculties_for: FacultiesFor) -> Runnable[Any, Update]:  # noqa: N802
    def run(state: Any, config: RunnableConfig) -> Update:
        return function(state, Run(config, get_runtime(), faculties_for))

    async def arun(state: Any, config: RunnableConfig) -> Update:
        return await in_thread(run, state, config)

    return RunnableLambda(run, arun, name)


def hold(lease: Lease, stores: Stores) -> Lease:
    started = time.monotonic()
    while not stores.leases.take(lease):
        if (waited := time.monotonic() - started) > PATIENCE:
            raise ThreadBusy(f"{lease.name} has been busy for {PATIENCE} s. Nothing was stored, so try again later.")
        pause(min(0.01 + waited / 10, 0.25))
    return lease


def _field(holder: object, name: str) -> Any:
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)
