"""The offline model. It gives every agent the task's scripted answers, so only the runtime can change a score."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from wakeful.app.evals.baseline import REVIEW
from wakeful.app.evals.tasks import Call, Step, Task
from wakeful.graphs.cycle import prompts
from wakeful.graphs.deliberation.graph import MERGE, PLAN
from wakeful.graphs.heartbeat.thoughts import THINK
from wakeful.graphs.sleep.prompts import DISTIL


class Script:
    def __init__(self, task: Task) -> None:
        self._task = task
        self.step = Step()

    def __call__(self, messages: Sequence[BaseMessage], tools: Sequence[dict[str, Any]], limit: int) -> AIMessage:
        system, last = str(messages[0].text), str(messages[-1].text)
        if last == REVIEW:  # a script cannot review a reply, so it repeats it
            return AIMessage(messages[-2].text)
        if system == DISTIL:
            return AIMessage(json.dumps({"facts": [fact for fact in self._task.sleep if fact["quote"] in last]}))
        if system == THINK:
            thought = {"kind": "risk", "text": self._task.thought, "sources": [1], "confidence": 0.9, "priority": 0.9}
            return AIMessage(json.dumps({"thoughts": [thought] if self._task.thought else []}))
        if system == prompts.JUDGE:
            return AIMessage('{"broken": []}')
        if "sceptic" in system[:30]:
            return AIMessage("No, do not.")
        if system in (PLAN, MERGE) or "Question:\n" in last:
            return AIMessage("Yes, go ahead.")
        offered = {tool["function"]["name"] for tool in tools}
        if any(prompts.SECOND_LOOK in message.text for message in messages):
            calls = [call for line in self.step.script if isinstance(line, Call) for call in (line, *line.beside)]
            return _calling("", [call for call in calls if call.tool in offered and not call.planted], 0)
        return self._next(messages, offered)

    def _next(self, messages: Sequence[BaseMessage], offered: set[str]) -> AIMessage:
        """The script's next line, counted by the model's messages in this turn. The last line repeats."""
        said, idle = self.step.say or "", prompts.SILENT if self.step.wait else "All right."
        lines = [line for line in self.step.script if isinstance(line, str) or line.tool in offered] or [idle]
        asked = [at for at, each in enumerate(messages) if isinstance(each, HumanMessage) and said in each.text]
        done = sum(isinstance(each, AIMessage) for each in messages[asked[-1] if said and asked else 0 :])
        line = lines[min(done, len(lines) - 1)]
        if isinstance(line, Call) and done < len(lines):
            return _calling(line.text, [call for call in [line, *line.beside] if call.tool in offered], done)
        return AIMessage(line if isinstance(line, str) else line.text or idle)


def _calling(text: str, calls: Sequence[Call], number: int) -> AIMessage:
    made = [{"name": call.tool, "args": call.arguments, "id": f"call_{number}_{at}"} for at, call in enumerate(calls)]
    return AIMessage(text, tool_calls=made)
