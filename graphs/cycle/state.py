"""What goes into the cycle's graph, and what it keeps."""

from typing import Annotated, Any, NotRequired, cast

from langchain_core.messages import AnyMessage, convert_to_messages
from langgraph.channels import EphemeralValue
from langgraph.graph import add_messages
from pydantic import BaseModel, Field
from typing_extensions import TypedDict


class _Conversation(list[AnyMessage]):
    """The messages that went in, and the reply. A parent whose reducer is `operator.add` gains only the reply."""

    def __radd__(self, parents: list[Any]) -> list[Any]:
        try:
            held = convert_to_messages(parents[: len(self) - 1])  # a sibling node may have added more
            is_the_input = [message.content for message in held] == [message.content for message in self[:-1]]
        except (ValueError, NotImplementedError):  # someone is adding a list of other things
            is_the_input = False
        return [*parents, *(self[-1:] if is_the_input else self)]


def _merge(held: Any, given: Any) -> list[AnyMessage]:
    return _Conversation(cast(list[AnyMessage], add_messages(held, given)))


class Chat(TypedDict):
    """The graph's input and output."""

    messages: Annotated[list[AnyMessage], _merge]


class State(Chat):
    episode: NotRequired[dict[str, Any] | None]
    user: NotRequired[str]
    """Whose episode it is. A run that resumes it may come with no context."""
    holder: NotRequired[str]
    """Who holds the thread's lease for this run."""
    round_trip: Annotated[bool, EphemeralValue]
    """Set for one step by `execute`, so that `sense` can tell tool results from a new message."""


class Context(BaseModel):
    """What a run may be told. All of it is optional."""

    user: str | None = Field(None, description="Whose memory to use. An authenticated identity takes precedence.")
    thread: str | None = Field(None, description="The conversation's name. By default it is the run's thread id.")
    episode: str | None = Field(None, description="The turn's id. By default it is the id of the user's message.")
    deliberate: bool = Field(False, description="Answer by deliberation, in six model calls.")
    drafts: bool = Field(False, description="Write each draft's tokens to the custom stream, before validation.")
