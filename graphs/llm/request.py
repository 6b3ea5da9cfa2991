"""What is asked of a model, and how it is made to fit the model's context."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from wakeful.cognition.rules.fences import clip_fenced
from wakeful.cognition.types.limits import count_tokens
from wakeful.cognition.types.trace import Role

SHORTEST_CLIP = 120
HISTORY_LEFT_OUT = "[Earlier messages are left out, for lack of room.]"


@dataclass(frozen=True)
class Request:
    role: Role
    system: str
    turn: Sequence[BaseMessage]
    history: Sequence[BaseMessage] = ()
    """Comes between the system message and the turn, and is the first thing to go when room is short."""
    tools: Sequence[dict[str, Any]] = ()
    clipped: bool = False

    def messages(self, *, mark_cache: bool = False) -> list[BaseMessage]:
        """The prompt. Some chat templates insist that roles alternate, so a role's run of messages becomes one."""
        messages: list[BaseMessage] = [SystemMessage(self.system)]
        history = [message for message in self.history if self.tools or not _is_of_a_call(message)]
        at = 0  # the history's last reply
        for number, message in enumerate([*history, *self.turn]):
            if isinstance(message, HumanMessage) and isinstance(messages[-1], HumanMessage):
                messages[-1] = HumanMessage(f"{messages[-1].text}\n\n{message.text}")
            else:
                messages.append(message)
            if number < len(history) and isinstance(message, AIMessage):
                at = len(messages) - 1
        if mark_cache:  # Anthropic caches only up to a marked block
            block = {"type": "text", "text": str(messages[at].text), "cache_control": {"type": "ephemeral"}}
            messages[at] = messages[at].model_copy(update={"content": [block]})
        return messages

    @cached_property
    def tokens(self) -> int:
        fixed = count_tokens(self.system) + (count_tokens(json.dumps(self.tools)) if self.tools else 0)
        return fixed + sum(map(message_tokens, [*self.history, *self.turn]))

    def fitted(self, room: int) -> "Request":
        """The request in `room` tokens if it can be: first its oldest history goes, then long parts are clipped."""
        excess = self.tokens - room
        history, turn = list(self.history), list(self.turn)
        while history and (excess > 0 or not isinstance(history[0], HumanMessage)):
            excess -= message_tokens(history.pop(0))
        if is_cut := self.tokens > room and len(history) < len(self.history):
            history.insert(0, HumanMessage(HISTORY_LEFT_OUT))
            excess += message_tokens(history[0])
        clippable = [at for at, message in enumerate(turn) if not isinstance(message, AIMessage)]
        # The first is the briefing, which is clipped last.
        for at in sorted(clippable, key=lambda at: (at == 0, -message_tokens(turn[at]))):
            if excess > 0:
                before, text = message_tokens(turn[at]), str(turn[at].text)
                turn[at] = turn[at].model_copy(
                    update={"content": clip_fenced(text, max(before - excess - 8, SHORTEST_CLIP))}
                )
                excess -= before - message_tokens(turn[at])
        return replace(self, history=history, turn=turn, clipped=is_cut or turn != list(self.turn))


def _is_of_a_call(message: BaseMessage) -> bool:
    """A model that is offered no tools may refuse a prompt that holds calls."""
    return isinstance(message, ToolMessage) or bool(getattr(message, "tool_calls", None))


def message_tokens(message: BaseMessage) -> int:
    calls = message.tool_calls if isinstance(message, AIMessage) else []
    return 4 + count_tokens(str(message.text)) + sum(count_tokens(json.dumps(call, default=str)) for call in calls)
