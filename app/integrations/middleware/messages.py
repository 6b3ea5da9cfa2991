"""Reads the turn that an agent is taking from its messages."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from langchain_core.messages import BaseMessage, HumanMessage

from wakeful.cognition.types.errors import InvalidInput
from wakeful.graphs.cycle.lifecycle import arrival_of
from wakeful.graphs.cycle.nodes.sense import Arrival
from wakeful.graphs.runs import Run


def hosted_arrival(messages: Sequence[BaseMessage], asked: str | None, run: Run) -> Arrival:
    """One message may be answered several times: by each agent of a graph, or again when a middleware says so."""
    spoken = [at for at, message in enumerate(messages) if isinstance(message, HumanMessage)]
    if not spoken:
        raise InvalidInput("The agent's messages must hold one of the user's.")
    at = next((at for at in spoken if messages[at].id == asked), spoken[-1])
    arrival = arrival_of([*messages[:at], _with_text(messages[at])], run)
    parents = [part.partition(":")[0] for part in run.configured("checkpoint_ns").split("|")[:-1]]
    place = [*parents, *(str(message.id) for message in messages[at + 1 :] if message.type != "system")]
    again = "+" + hashlib.blake2s(repr(place).encode(), digest_size=4).hexdigest() if place else ""
    untrusted = any(message.type == "tool" and "<untrusted>" in message.text for message in messages)
    return replace(arrival, instructions="", hosted=True, again=again, shows_untrusted=untrusted)


def _with_text(message: BaseMessage) -> BaseMessage:
    """The model still gets the picture or the file. Memory holds only text."""
    is_mute = isinstance(message.content, list) and not message.text.strip()
    return message.model_copy(update={"content": "(an attachment)"}) if is_mute else message
