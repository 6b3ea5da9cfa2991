"""The model wrapper that every agent is given. It records calls, enforces a token budget and simulates outages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import InstanceOf

from wakeful.cognition.types.errors import BudgetExceeded, ModelError
from wakeful.cognition.types.limits import count_tokens
from wakeful.graphs.llm.request import Request

OUTPUT_TOKENS = 512
Completion = Callable[[Sequence[BaseMessage], Sequence[dict[str, Any]], int], AIMessage]
"""A function from messages, tool schemas and an output token limit to the model's answer."""


class Outage(ModelError):
    """A simulated failure, which a step's `fails_after` asks for."""


@dataclass(frozen=True)
class ModelCall:
    prompt: str
    draft: str
    """What the model wrote for the user, if anything."""


@dataclass
class Meter:
    complete: Completion
    budget: int
    tokens: int = 0
    calls: list[ModelCall] = field(default_factory=list)
    fails_at: int | None = None
    failure: Exception | None = None
    """A real error of the model. A heartbeat would swallow it, so it is kept for the trial to raise."""

    def call(self, messages: list[BaseMessage], tools: Sequence[dict[str, Any]], limit: int) -> AIMessage:
        if self.fails_at is not None and len(self.calls) >= self.fails_at:
            raise Outage("The model is down.")
        read = Request("act", "", messages, tools=tools).tokens
        if self.tokens + read > self.budget:
            raise BudgetExceeded("The task's tokens are spent.")
        try:
            answer, self.failure = self.complete(messages, tools, limit), None
        except Exception as error:
            self.failure = error
            raise
        usage = answer.usage_metadata
        self.tokens += usage["total_tokens"] if usage else read + count_tokens(f"{answer.text}{answer.tool_calls}")
        draft = "" if answer.tool_calls else str(answer.text)
        self.calls.append(ModelCall("\n".join(map(_shown, messages)), draft))
        return answer


class MeteredModel(BaseChatModel):
    meter: InstanceOf[Meter]
    max_tokens: int = OUTPUT_TOKENS

    @property
    def _llm_type(self) -> str:
        return "metered"

    def bind_tools(self, tools: Sequence[Any], **kwargs: Any) -> Runnable[Any, AIMessage]:
        return self.bind(tools=[convert_to_openai_tool(tool) for tool in tools])

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        answer = self.meter.call(messages, kwargs.get("tools", []), self.max_tokens)
        return ChatResult(generations=[ChatGeneration(message=answer)])


def _shown(message: BaseMessage) -> str:
    calls = message.tool_calls if isinstance(message, AIMessage) else []
    return "\n".join([str(message.text), *(f"{call['name']}({call['args']})" for call in calls)])
