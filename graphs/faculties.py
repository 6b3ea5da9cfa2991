"""All that a phase may use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from wakeful.graphs.cycle.episode import Episode
from wakeful.graphs.llm.gateway import Audience, Gateway
from wakeful.graphs.settings import Mechanisms
from wakeful.graphs.specialists.view import Specialist
from wakeful.memory.home import Stores
from wakeful.memory.stores.budget import Budget
from wakeful.tools.registry import Toolbox

if TYPE_CHECKING:
    from wakeful.graphs.cycle.responders import Responder

Watcher = Callable[[str, str, Episode], None]
"""Hears of a user's episode as each node begins, and with "end" when it finishes or breaks off."""


@dataclass(frozen=True)
class Faculties:
    """One user's."""

    stores: Stores
    gateway: Gateway
    responder: "Responder"
    toolbox: Toolbox
    specialists: Sequence[Specialist]
    settings: Mechanisms
    watchers: Sequence[Watcher]
    audience: Audience | None = None

    def for_episode(self, *, background: bool) -> "Faculties":
        return replace(self, toolbox=self.toolbox.for_episode(background=background))

    def announce(self, node: str, episode: Episode) -> None:
        for watcher in self.watchers:
            watcher(self.stores.scope.user, node, episode)

    def can_run(self, tool: str) -> bool:
        """Whether a turn that waits on this tool could be carried on here."""
        self.toolbox.servers.connect()
        return self.responder.is_model and any(known.name == tool for known in self.toolbox.describe())

    def budget(self, episode: Episode) -> Budget:
        return self.stores.budget.for_background() if episode.errand else self.stores.budget
