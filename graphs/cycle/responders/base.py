"""What a responder is: a function from the state, whose transcript is ready, to a `Response`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from langchain_core.messages import BaseMessage

from wakeful.cognition.types.calls import ToolCall
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.runs import Update


@dataclass(frozen=True)
class Response:
    text: str
    calls: Sequence[ToolCall] = ()
    messages: Sequence[BaseMessage] = ()
    """What it adds to the transcript. The last one holds the calls."""
    update: Update = field(default_factory=dict)
    """Other channels that it changed, such as the self-state."""
    refused: bool = False
    """The model refused, or its provider did, in the words of `text`."""


Responder = Callable[[State, Dependencies], Response]
