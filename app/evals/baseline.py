"""The baseline agent of the lower rungs: a model, tools and chat history, with optional review or vector recall."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from wakeful.app.evals.world import World
from wakeful.cognition.types.errors import explain
from wakeful.graphs.llm.messages import for_sending_back, read_calls, visible
from wakeful.graphs.llm.request import Request
from wakeful.memory.recall.embedders import Vector
from wakeful.memory.recall.embedding import Embedding

REVIEW = "Review your reply against all that I have asked of you. Then write the final reply, and nothing else."
ROUNDS = 8
RECALLED = 16
"""As many as the cycle recalls."""


class _Memory(NamedTuple):
    text: str
    vector: Vector
    thread: str | None


class BaselineAgent:
    def __init__(
        self, model: BaseChatModel, world: World, room: int, *, review: bool = False, embedding: Embedding | None = None
    ) -> None:
        self._tools = {tool.name: tool for tool in world.tools()}
        self._model = model.bind_tools(list(self._tools.values()))
        self._clock = world.clock
        self._room = room
        self._review = review
        self._embedding = embedding
        self._threads: dict[str, list[BaseMessage]] = defaultdict(list)
        self._memories: list[_Memory] = []

    def learn(self, records: Sequence[dict[str, Any]]) -> None:
        for record in records if self._embedding else ():
            said = f"{record.get('speaker', 'user')}: {record['text']}"
            day = str(record.get("time", self._clock()))[:10]
            self._memories.append(_Memory(f"[{day}] {said}", self._vector(said), record.get("thread")))

    def say(self, text: str, thread: str, turn_id: str, *, approve: bool | None) -> str:
        system = "\n".join([f"You are an assistant. Now: {self._clock():%A %Y-%m-%d %H:%M}.", *self._recall(text)])
        turn: list[BaseMessage] = [HumanMessage(text)]
        for _ in range(ROUNDS):
            turn.append(answer := self._ask(system, thread, turn))
            if not answer.tool_calls:
                break
            turn += map(self._run, answer.tool_calls)
        if self._review and not answer.tool_calls:
            answer = self._ask(system, thread, [*turn, HumanMessage(REVIEW)])
            turn[-1] = AIMessage(answer.text)
        self._threads[thread] += turn
        reply = visible(str(answer.text))
        self.learn([{"text": text, "thread": thread}, {"text": reply, "speaker": "assistant", "thread": thread}])
        return reply

    def erase(self, thread: str) -> None:
        self._threads.pop(thread, None)
        self._memories = [memory for memory in self._memories if memory.thread != thread]

    def tick(self) -> list[str]:
        return []

    def restart(self) -> None:
        """Nothing changes: finished turns count as stored, and a failed turn left no state."""

    def close(self) -> None:
        self._memories.clear()

    def _ask(self, system: str, thread: str, turn: list[BaseMessage]) -> AIMessage:
        history = self._threads[thread]
        while history and Request("act", system, turn, history).tokens > self._room:
            history = history[next((at for at, m in enumerate(history) if at and m.type == "human"), len(history)) :]
        answer = self._model.invoke(Request("act", system, turn, history).messages())
        return for_sending_back(answer, read_calls(answer))

    def _run(self, call: Any) -> BaseMessage:
        try:
            output = self._tools[call["name"]].invoke(call["args"])
        except (KeyError, ValueError, ConnectionError) as error:
            output = f"{type(error).__name__}: {explain(error)}"
        return ToolMessage(output, tool_call_id=call["id"])

    def _recall(self, text: str) -> list[str]:
        if not self._memories:
            return []
        texts, vectors, _ = zip(*self._memories, strict=True)
        return ["You remember:", *(texts[at] for at in np.argsort(-np.array(vectors) @ self._vector(text))[:RECALLED])]

    def _vector(self, text: str) -> Vector:
        assert self._embedding
        return self._embedding.query(text).vector
