"""`Dependencies`: the stores, gateway, tools and settings that a node uses. Each instance is for one user."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from langchain_core.messages import AIMessageChunk

from wakeful.cognition.types.trace import Log, Trace
from wakeful.graphs.llm.gateway import Audience, Gateway
from wakeful.graphs.runs import UserChoice
from wakeful.graphs.settings import Mechanisms
from wakeful.graphs.specialists.view import Specialist
from wakeful.memory.home import Stores
from wakeful.memory.stores.budget import Budget
from wakeful.tools.registry import Toolbox

Reader = Callable[[AIMessageChunk], object]
"""Gets the checked text of a reply, piece by piece."""
Watcher = Callable[[str, str, Trace], None]
"""Called with the user, a node's name and the trace so far as each node begins, and with "end" when a run ends."""


@dataclass(frozen=True)
class Dependencies:
    stores: Stores
    gateway: Gateway
    toolbox: Toolbox
    specialists: Sequence[Specialist]
    settings: Mechanisms
    watchers: Sequence[Watcher]
    budget: Budget
    """The day's tokens, of which background work gets a share."""
    has_model: bool
    log: Log = field(default_factory=Log)
    """Collects model calls and warnings. Each run of a node gets its own, which is kept even if the node fails."""
    audience: Audience | None = None
    """Gets the model's drafts, before they are checked."""
    reader: Reader | None = None
    holder: str | None = None
    """Set by a `Mind`: the name that holds the turn's lease, so that it can always release it. None under a host."""
    is_paused: Callable[[], bool] = lambda: False
    """Whether a heartbeat's turn must stop before its next model call or tool call."""
    choice: UserChoice = None
    """The `user` argument of `create_graph` or `MindMiddleware`."""

    @property
    def user(self) -> str:
        return self.stores.scope.user

    def announce(self, node: str, trace: Trace) -> None:
        for watcher in self.watchers:
            watcher(self.user, node, trace)


DependenciesFor = Callable[[str | None], Dependencies]
"""Returns a user's dependencies. None means the user that the run names, or else the mind's default user."""
