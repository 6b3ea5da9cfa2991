"""What is asked of a model, and how it is made to fit the model's context."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from wakeful.cognition.rules.fences import clip_fenced
from wakeful.cognition.types.limits import count_tokens
from wakeful.cognition.types.trace import Role

SHORTEST_CLIP = 120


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
        for message in [*self.history, *self.turn]:
            if isinstance(message, HumanMessage) and isinstance(messages[-1], HumanMessage):
                messages[-1] = HumanMessage(f"{messages[-1].text}\n\n{message.text}")
            else:
                messages.append(message)
        if mark_cache:  # Anthropic caches only up to a marked block
            at = 2 * sum(isinstance(m, AIMessage) for m in self.history)  # roles alternate: this is its last reply
            at = min(at, len(messages) - 1)
            block = {"type": "text", "text": str(messages[at].text), "cache_control": {"type": "ephemeral"}}
            messages[at] = messages[at].model_copy(update={"content": [block]})
        return messages

    @cached_property
    def tokens(self) -> int:
        fixed = count_tokens(self.system) + (count_tokens(json.dumps(self.tools)) if self.tools else 0)
        return fixed + sum(map(_tokens, [*self.history, *self.turn]))

    def fitted(self, room: int) -> "Request":
        """The request in `room` tokens if it can be: first its oldest history goes, then long parts are clipped."""
        excess = self.tokens - room
        history, turn = list(self.history), list(self.turn)
        if excess <= 0 and not (history and isinstance(history[0], AIMessage)):
            return self
        while history and (excess > 0 or isinstance(history[0], AIMessage)):
            excess -= _tokens(history.pop(0))
        clippable = [at for at, message in enumerate(turn) if not isinstance(message, AIMessage)]
        for at in sorted(clippable, key=lambda at: (turn[at].text.startswith("<mind>"), -_tokens(turn[at]))):
            if excess > 0:
                before, text = _tokens(turn[at]), str(turn[at].text)
                turn[at] = turn[at].model_copy(
                    update={"content": clip_fenced(text, max(before - excess - 8, SHORTEST_CLIP))}
                )
                excess -= before - _tokens(turn[at])
        return replace(self, history=history, turn=turn, clipped=turn != list(self.turn))


def _tokens(message: BaseMessage) -> int:
    calls = message.tool_calls if isinstance(message, AIMessage) else []
    return 4 + count_tokens(str(message.text)) + sum(count_tokens(json.dumps(call, default=str)) for call in calls)
