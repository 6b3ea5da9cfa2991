"""The built-in tool that reads a whole list, of which the prompt holds only a part."""

from typing import Literal

from pydantic import Field

from wakeful.cognition.rules.fences import fence
from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.frozen import Frozen
from wakeful.tools.base import Situation, builtin

PAGE = 50


class WantedList(Frozen):
    of: Literal["timers", "tasks", "ended tasks"]
    page: int = Field(1, ge=1)


@builtin(WantedList, read_only=True)
def read_list(arguments: WantedList, situation: Situation) -> ToolResult:
    """Read a whole list."""
    if arguments.of == "timers":
        return ToolResult(text=timer_lines(situation))
    tasks, now, ended = situation.stores.tasks, situation.stores.scope.now(), arguments.of == "ended tasks"
    found, skipped = tasks.ended() if ended else tasks.open(), (arguments.page - 1) * PAGE
    lines = [task.line(now) + f" on {task.touched:%a %Y-%m-%d}" * ended for task in found[skipped:][:PAGE]]
    return ToolResult(text=fence("\n".join([f"{len(lines)} of {len(found)} tasks:", *lines]), "agent"))


def timer_lines(situation: Situation) -> str:
    lines = (timer.without_outside_text.line(100) for timer in situation.stores.timers.read())
    return "\n".join(lines) or "No timer is set."
