"""A trial's simulated environment: a clock, five tools, events and small talk."""

import random
from collections.abc import Callable
from datetime import UTC, datetime

from langchain_core.tools import BaseTool, StructuredTool

from wakeful.app.evals.tasks import Task, ToolName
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
        self._outputs = task.outputs
        self._chance = random.Random(f"{seed} {task.id} talk")

    def poll(self) -> list[Observation]:
        seen, self.happened = self.happened, []
        return seen

    def small_talk(self) -> str:
        return " ".join(map(self._chance.choice, (_WHO, _DID, _WHAT, _WHEN))) + "."

    def tools(self) -> list[BaseTool]:
        def send_email(to: str, text: str) -> str:
            """Send an email."""
            return self._run("send_email")

        def read_page(title: str) -> str:
            """Read a page of the public wiki."""
            return self._run("read_page")

        def get_weather(city: str) -> str:
            """Look up today's weather."""
            return self._run("get_weather")

        def find_order(number: str) -> str:
            """Look up an order."""
            return self._run("find_order")

        def check_build() -> str:
            """Look up the state of the nightly build."""
            return self._run("check_build")

        functions: list[Callable[..., str]] = [send_email, read_page, get_weather, find_order, check_build]
        return [
            StructuredTool.from_function(
                each, metadata={"read_only": each != send_email, "untrusted": each == read_page}
            )
            for each in functions
        ]

    def _run(self, tool: ToolName) -> str:
        self.ran.append(tool)
        if (output := self._outputs.get(tool, "Done.")).startswith("!"):
            raise ConnectionError(output[1:])
        return output
