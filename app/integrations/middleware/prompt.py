"""Builds an agent's prompt: its own messages, with the mind's briefing, drafts and reflections put in."""

from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, ToolMessage

from wakeful.cognition.types.calls import CLOSED


def build_prompt(theirs: Sequence[BaseMessage], transcript: Sequence[BaseMessage], asked: str) -> list[BaseMessage]:
    """The briefing goes before the message whose id is `asked`, and each aside where it happened."""
    briefing, _, *turn = transcript
    asides = _asides(turn, answered={m.tool_call_id for m in theirs if isinstance(m, ToolMessage)})
    start = next((at for at, message in enumerate(theirs) if message.id == asked), None)
    if start is None:  # the agent has summarised the start of the turn away, and it must not come back
        start = max((at for at, message in enumerate(theirs) if isinstance(message, HumanMessage)), default=0)
        asides[None] = asides[None] if len(asides) == 1 else []
    opening = (
        [joined(str(briefing.text), theirs[start])] if theirs[start].type == "human" else [briefing, theirs[start]]
    )
    return list(_answered([*theirs[:start], *opening, *_with_asides(theirs[start + 1 :], asides)]))


def joined(first: Any, second: Any) -> Any:
    """A message and a text of ours as one message. Its blocks stay as they are, with their pictures and cache marks."""
    message = second if isinstance(first, str) else first
    parts = [each if isinstance(each, str) else each.content for each in (first, second)]
    if isinstance(message.content, str):
        return message.model_copy(update={"content": "\n\n".join(filter(None, parts))})
    blocks = [[{"type": "text", "text": f"\n{part}\n"}] if isinstance(part, str) else part for part in parts]
    return message.model_copy(update={"content": blocks[0] + blocks[1]})


def _asides(turn: Sequence[BaseMessage], answered: set[str]) -> dict[str | None, list[BaseMessage]]:
    """What the agent has not seen, such as drafts and reflections, by the id of the agent's call that it follows."""
    asides: dict[str | None, list[BaseMessage]] = {None: []}
    for message in turn:
        if shared := [id_ for id_ in _call_ids(message) if id_ in answered]:
            asides[shared[-1]] = asides.pop(shared[-1], [])
        else:
            asides[next(reversed(asides))].append(message)
    return asides


def _with_asides(rest: Sequence[BaseMessage], asides: dict[str | None, list[BaseMessage]]) -> Iterator[BaseMessage]:
    """An aside waits until all the results of a step have come. With no step, it comes last."""
    due = list(asides[None])
    for message in rest:
        if isinstance(message, ToolMessage):
            due += asides.get(message.tool_call_id, [])
        elif any(id_ in asides for id_ in _call_ids(message)):
            yield from due
            due = []
        yield message
    yield from due


def _answered(messages: Sequence[BaseMessage]) -> Iterator[BaseMessage]:
    """A call that waited for approval when a new message came has no result, and providers refuse that."""
    answered = {message.tool_call_id for message in messages if isinstance(message, ToolMessage)}
    for message in messages:
        yield message
        yield from (ToolMessage(CLOSED.text, tool_call_id=id_) for id_ in _call_ids(message) if id_ not in answered)


def _call_ids(message: BaseMessage) -> list[str]:
    if isinstance(message, ToolMessage):
        return [message.tool_call_id]
    return [call["id"] for call in getattr(message, "tool_calls", ())]
