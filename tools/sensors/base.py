"""The `Sensor` protocol, and the settings of the built-in sensors."""

from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from pydantic import Field

from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.records import Observation


class SensorSettings(Frozen):
    enabled: bool = Field(True, description="Poll sensors in heartbeats.")
    folders: tuple[Path, ...] = Field((), description="Folders to watch. What is in them is untrusted.")
    feeds: tuple[str, ...] = Field((), description="RSS or Atom feeds to read.")
    feed_minutes: float = Field(30, ge=0, description="How long to wait between two readings of a feed.")


class Sensor(Protocol):
    """It may also have `minutes`, the least time between two polls."""

    @property
    def name(self) -> str: ...

    def poll(self) -> Iterable[Observation]:
        """Everything that it sees now. Observations whose ids were reported before are dropped."""
