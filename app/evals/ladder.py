"""The agents that are compared: a ladder of six, each with more mechanisms, and the ablations of the top one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from langchain_core.language_models import BaseChatModel

from wakeful.app.evals.baseline import BaselineAgent
from wakeful.app.evals.meter import OUTPUT_TOKENS
from wakeful.app.evals.world import World
from wakeful.app.mind import IsolatedMind, Mind
from wakeful.app.runtime import Runtime
from wakeful.app.settings import Settings
from wakeful.graphs.settings import Mechanisms
from wakeful.memory.db.scope import new_id
from wakeful.memory.recall.embedding import Embedding

SWITCHES = {
    f"{section}.{name}": value
    for section, settings in Mechanisms()
    for name, value in settings
    if isinstance(value, bool)
}
"""Every switch of every mechanism, with its default."""
_MEMORY_AND_ATTENTION = ("recall", "facts", "associations", "attention")


@dataclass(frozen=True)
class Variant:
    name: str
    kind: Literal["bare", "review", "vectors", "cycle", "awake"]
    switches: Mapping[str, bool] = field(default_factory=dict)
    denied: Sequence[str] = ()


_OFF = {name: False for name in SWITCHES if not name.startswith((*_MEMORY_AND_ATTENTION, "acting.enabled"))}
LADDER = [
    Variant("bare", "bare"),
    Variant("review", "review"),
    Variant("vectors", "vectors"),
    Variant("memory", "cycle", _OFF, denied=("*_timer", "read_list", "introspect")),
    Variant("cycle", "cycle"),
    Variant("heartbeats", "awake"),
]
ABLATIONS = [
    *(Variant(f"{name}={not on}".lower(), "awake", {name: not on}) for name, on in SWITCHES.items()),
    Variant("acting.deny=introspect", "awake", denied=("introspect",)),  # self-report is a tool, and has no switch
]


@dataclass(frozen=True)
class AgentFactory:
    """Makes the agents. All have one context size and one embedder, and each mind is a new user in a scratch home."""

    home: Path
    settings: Settings
    """The user's settings. Only those of the embedder are used."""
    embedding: Embedding
    context: int

    def create(self, variant: Variant, model: BaseChatModel, world: World) -> "BaselineAgent | MindAgent":
        if variant.kind not in ("cycle", "awake"):
            embedding = self.embedding if variant.kind == "vectors" else None
            room = self.context * 3 // 4 - 600  # the rest is for the tools and the reply
            return BaselineAgent(model, world, room, review=variant.kind == "review", embedding=embedding)
        given: dict[str, Any] = {
            **{name: getattr(self.settings, name) for name in ("embedder", "embedder_url", "embedder_key")},
            "home": self.home,
            "user": new_id(),
            "model": model,
            "timezone": "UTC",
            "gateway": {"context_tokens": self.context, "output_tokens": OUTPUT_TOKENS, "timeout": 600},
            "acting": {"deny": ["web_*", "*_note", *variant.denied]},
        }
        for switch, on in variant.switches.items():
            section, name = switch.split(".")
            given.setdefault(section, {})[name] = on
        return MindAgent(Settings.model_validate(given), world, awake=variant.kind == "awake")


class MindAgent:
    """A `Mind`, with the same methods as `BaselineAgent`."""

    def __init__(self, settings: Settings, world: World, *, awake: bool) -> None:
        self._settings = settings
        self._world = world
        self._mind = self._open()
        self._awake = awake

    def learn(self, records: Sequence[dict[str, Any]]) -> None:
        self._mind.memory.ingest(records)

    def say(self, text: str, thread: str, turn_id: str, *, approve: bool | None) -> str:
        reply = self._mind.ask(text, thread, turn_id)
        while reply.approval and approve is not None:
            reply = (self._mind.approve if approve else self._mind.reject)(reply.approval.id)
        for proposal in self._mind.approvals.list() if approve else ():
            self._mind.approve(proposal.id)
        return reply.text

    def erase(self, thread: str) -> None:
        self._mind.memory.erase(thread=thread)

    def tick(self) -> list[str]:
        return [notice.text for notice in self._mind.tick()] if self._awake else []

    def restart(self) -> None:
        self._mind.close()
        self._mind = self._open()

    def close(self) -> None:
        self._mind.close()

    def _open(self) -> Mind:
        return IsolatedMind(Runtime(self._settings, self._world.tools(), (), [self._world], self._world.clock))
