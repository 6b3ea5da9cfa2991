"""The two kinds of sensor: a `Sensor` reports observations, and a `Source` copies a mailbox or calendar into memory."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Protocol

from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.records import Observation
from wakeful.memory.db.digests import digest
from wakeful.memory.home import Stores
from wakeful.memory.recall.embedders import EmbedderUnavailable
from wakeful.tools.base import ToolFailure

Environment = Callable[[], Mapping[str, str]]
NAMED_PROBLEMS = 5
EMBEDDED_IN_A_POLL = 1000


class Sensor(Protocol):
    """Something that heartbeats poll for events. It may also have `minutes`, the least time between two polls."""

    @property
    def name(self) -> str: ...

    def poll(self) -> Iterable[Observation]:
        """Everything that it sees now. Observations whose ids were reported before are dropped."""


class Source(ABC):
    """A mailbox or calendar that is copied into memory.

    Its methods raise `ToolFailure` with a reason that holds no secret.
    """

    name: str
    minutes: float

    @abstractmethod
    def sync(self, stores: Stores) -> bool:
        """Store what has changed. Returns False if more is left, for the next heartbeat."""

    @abstractmethod
    def check(self, stores: Stores) -> str:
        """Connect, and say what is there. It stores nothing."""

    def report(self, problems: Sequence[str], stores: Stores) -> None:
        """Tell the user what could not be read. The same problems are told once."""
        if not problems:
            return
        lines = [f"- {' '.join(clip(problem, 100).split())}" for problem in problems[:NAMED_PROBLEMS]]
        more = [f"- and {len(problems) - len(lines):,} more"] * (len(problems) > len(lines))
        text = "\n".join([f"The sensor {self.name} could not read everything:", *lines, *more])
        stores.outbox.post(f"unread:{digest(text, 8)}", "alarm", text, thread=None, trust="untrusted")


AnySensor = Sensor | Source


def read_key(name: str) -> str:
    """The state key for the time when a source was last read."""
    return f"synced:{name}"


def secret(variable: str, environment: Environment) -> str:
    if not (value := environment().get(variable)):
        raise ToolFailure(f"the variable {variable} is not set. Set it in the environment, or in .env.")
    return value


def embed(stores: Stores) -> None:
    """Embed what was stored, since recall runs on keywords only while many records wait."""
    with suppress(EmbedderUnavailable):  # recall says so itself
        stores.vectors.catch_up(stores.vectors.space(), EMBEDDED_IN_A_POLL)
