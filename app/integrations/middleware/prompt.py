"""Builds an agent's prompt: its own messages, with the mind's briefing, drafts and reflections put in."""

from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, ToolMessage

from wakeful.cognition.types.calls import CLOSED
from wakeful.graphs.cycle import prompts


def build_prompt(theirs: Sequence[BaseMessage], transcript: Sequence[BaseMessage], asked: str) -> list[BaseMessage]:
    """Insert the briefing, drafts and reflections into the agent's messages. `asked` is the user's message id."""
    briefing, _, *turn = transcript
    asides = _asides(turn, answered={m.tool_call_id for m in theirs if isinstance(m, ToolMessage)})
    start = next((at for at, message in enumerate(theirs) if message.id == asked), None)
    if start is None:  # the agent has summarised the start of the turn away, and it must not come back
        start = max((at for at, message in enumerate(theirs) if isinstance(message, HumanMessage)), default=0)
        asides[None] = asides[None] if len(asides) == 1 else []
    if theirs[start].type != "human":
        opening = [briefing, theirs[start]]
    elif len(notes := prompts.opening(briefing, theirs[:start])) > 1:
        opening = [*notes, theirs[start]]
    else:
        opening = [joined(str(briefing.text), theirs[start])]
    return list(_answered([*theirs[:start], *opening, *_with_asides(theirs[start + 1 :], asides)]))


def joined(first: Any, second: Any) -> Any:
    """Join a message and a string, in either order, into one message. Pictures and cache marks are kept."""
    message = second if isinstance(first, str) else first
    parts = [each if isinstance(each, str) else each.content for each in (first, second)]
    if isinstance(message.content, str):
        return message.model_copy(update={"content": "\n\n".join(filter(None, parts))})
    blocks = [[{"type": "text", "text": f"\n{part}\n"}] if isinstance(part, str) else part for part in parts]
    return message.model_copy(update={"content": blocks[0] + blocks[1]})


def _asides(turn: Sequence[BaseMessage], answered: set[str]) -> dict[str | None, list[BaseMessage]]:
    """Our messages that the agent lacks, such as drafts and reflections, by the id of the agent's call before them."""
    asides: dict[str | None, list[BaseMessage]] = {None: []}
    for message in turn:
        if shared := [id_ for id_ in _call_ids(message) if id_ in answered]:
            asides[shared[-1]] = asides.pop(shared[-1], [])
        else:
            asides[next(reversed(asides))].append(message)
    return asides


def _with_asides(rest: Sequence[BaseMessage], asides: dict[str | None, list[BaseMessage]]) -> Iterator[BaseMessage]:
    """Insert our messages after all the results of the call that they follow. If no call comes, they go last."""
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
    """Add a result to each call that has none, such as one whose approval was never answered. Providers require it."""
    answered = {message.tool_call_id for message in messages if isinstance(message, ToolMessage)}
    for message in messages:
        yield message
        yield from (ToolMessage(CLOSED.text, tool_call_id=id_) for id_ in _call_ids(message) if id_ not in answered)


def _call_ids(message: BaseMessage) -> list[str]:
    if isinstance(message, ToolMessage):
        return [message.tool_call_id]
    return [call["id"] for call in getattr(message, "tool_calls", ())]
