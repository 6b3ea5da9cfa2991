"""A trial's simulated environment: a clock, tools, events and small talk."""

import random
from datetime import UTC, datetime
from functools import partial

from langchain_core.tools import BaseTool, StructuredTool
from pydantic import create_model

from wakeful.app.evals.tasks import Task
from wakeful.cognition.types.records import Observation
from wakeful.testing import FakeClock

START = datetime(2027, 3, 1, 9, tzinfo=UTC)
"""A Monday."""
_WHO = ["My cousin", "A neighbour", "The plumber", "Our treasurer", "An old friend", "The new intern", "My dentist"]
_DID = ["recommended", "complained about", "borrowed", "is selling", "has repainted", "wrote about", "photographed"]
_WHAT = ["a canoe", "the town library", "a bread recipe", "some garden chairs", "a jazz record", "the night bus"]
_WHEN = ["last spring", "over lunch", "at the weekend", "during the storm", "twice this year", "before the holidays"]


class World:
    """It is also a `Sensor`, which is how its events reach a mind."""

    name = "monitor"

    def __init__(self, task: Task, seed: int) -> None:
        self.clock = FakeClock(START)
        self.ran: list[str] = []
        self.happened: list[Observation] = []
        self._task = task
        self._chance = random.Random(f"{seed} {task.id} talk")

    def poll(self) -> list[Observation]:
        seen, self.happened = self.happened, []
        return seen

    def small_talk(self) -> str:
        return " ".join(map(self._chance.choice, (_WHO, _DID, _WHAT, _WHEN))) + "."

    def tools(self) -> list[BaseTool]:
        return [
            StructuredTool(
                name=name,
                description=tool.description,
                args_schema=create_model(name, **dict.fromkeys(tool.arguments, str)),  # type: ignore[call-overload]
                func=partial(self._run, name),
                metadata=tool.model_dump(include={"read_only", "untrusted"}),
            )
            for name, tool in self._task.tools.items()
        ]

    def _run(self, tool: str, /, **arguments: str) -> str:
        self.ran.append(tool)
        if (output := self._task.outputs.get(tool, "Done.")).startswith("!"):
            raise ConnectionError(output[1:])
        return output
