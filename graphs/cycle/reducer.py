"""The reducer of the `messages` channel: LangGraph's `add_messages`, made safe to nest.

A subgraph returns its input messages with its reply. A parent whose reducer is `operator.add` would get them twice.
"""

from typing import Any, cast

from langchain_core.messages import AnyMessage, convert_to_messages
from langgraph.graph import add_messages


class _Conversation(list[AnyMessage]):
    """The messages that went in, and the reply. A parent whose reducer is `operator.add` gains only the reply."""

    def __radd__(self, parents: list[Any]) -> list[Any]:
        try:
            held = convert_to_messages(parents[: len(self) - 1])  # a sibling node may have added more
            is_the_input = [message.content for message in held] == [message.content for message in self[:-1]]
        except (ValueError, NotImplementedError):  # someone is adding a list of other things
            is_the_input = False
        return [*parents, *(self[-1:] if is_the_input else self)]


def add_messages_for_any_parent(held: Any, given: Any) -> list[AnyMessage]:
    return _Conversation(cast(list[AnyMessage], add_messages(held, given)))
