"""What is asked of a model, and how it is made to fit the model's context."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from wakeful.cognition.rules.fences import clip_fenced
from wakeful.cognition.types.limits import count_tokens
from wakeful.cognition.types.trace import Role
from wakeful.graphs.llm.pictures import PICTURE_TOKENS, Block, out_of_results, pictures_in, with_text

SHORTEST_CLIP = 120
HISTORY_LEFT_OUT = "[Earlier messages are left out, for lack of room.]"
BRIDGE = "I have the results."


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
        """The prompt, in an order that every server accepts."""
        history = [message for message in self.history if self.tools or not _is_of_a_call(message)]
        messages = [SystemMessage(self.system), *history]
        if mark_cache:  # Anthropic caches only up to a marked block
            at = max(at for at, each in enumerate(messages) if not at or (isinstance(each, AIMessage) and each.text))
            block = {"type": "text", "text": str(messages[at].text), "cache_control": {"type": "ephemeral"}}
            messages[at] = messages[at].model_copy(update={"content": [block]})
        messages += self.turn
        return _merged(bridged(out_of_results(messages)))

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
                if (short := clip_fenced(text, max(count_tokens(text) - excess - 4, SHORTEST_CLIP))) != text:
                    turn[at] = turn[at].model_copy(update={"content": with_text(short, pictures_in(turn[at]))})
                excess -= before - message_tokens(turn[at])
        return replace(self, history=history, turn=turn, clipped=is_cut or turn != list(self.turn))


def bridged(messages: Iterable[BaseMessage]) -> Iterator[BaseMessage]:
    """Mistral, and chat templates like its own, reject a user message that comes straight after a tool result."""
    after_result = False
    for message in messages:
        if after_result and isinstance(message, HumanMessage):
            yield AIMessage(BRIDGE)
        after_result = isinstance(message, ToolMessage)
        yield message


def _merged(messages: Iterable[BaseMessage]) -> list[BaseMessage]:
    """Some chat templates insist that roles alternate, so a run of user messages becomes one."""
    merged: list[BaseMessage] = []
    for message in messages:
        if merged and isinstance(message, HumanMessage) and isinstance(last := merged[-1], HumanMessage):
            if pictures_in(last):  # each picture stays with the words that came with it
                merged[-1] = HumanMessage([*last.content, *_blocks(message)])
            else:
                merged[-1] = HumanMessage(with_text(f"{last.text}\n\n{message.text}", pictures_in(message)))
        else:
            merged.append(message)
    return merged


def _blocks(message: BaseMessage) -> list[Block]:
    return message.content if isinstance(message.content, list) else [{"type": "text", "text": message.content}]


def _is_of_a_call(message: BaseMessage) -> bool:
    """A model that is offered no tools may refuse a prompt that holds calls."""
    return isinstance(message, ToolMessage) or bool(getattr(message, "tool_calls", None))


def message_tokens(message: BaseMessage) -> int:
    calls = message.tool_calls if isinstance(message, AIMessage) else []
    written = count_tokens(str(message.text)) + sum(count_tokens(json.dumps(call, default=str)) for call in calls)
    return 4 + written + PICTURE_TOKENS * len(pictures_in(message))
