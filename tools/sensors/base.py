"""The two kinds of sensor: one reports observations, and the other copies a source into memory."""

from collections.abc import Iterable
from typing import Protocol

from wakeful.cognition.types.records import Observation


class Sensor(Protocol):
    """It may also have `minutes`, the least time between two polls."""

    @property
    def name(self) -> str: ...

    def poll(self) -> Iterable[Observation]:
        """Everything that it sees now. Observations whose ids were reported before are dropped."""


AnySensor = Sensor
