"""Reads the turn that an agent is taking from its messages."""

from collections.abc import Collection, Sequence

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from wakeful.cognition.types.errors import InvalidInput
from wakeful.graphs.cycle.arrival import ONLY_ATTACHMENTS, Arrival, hosts_arrival
from wakeful.graphs.runs import Run
from wakeful.memory.db.digests import digest
from wakeful.tools.adapters.langchain import is_untrusted


def hosted_arrival(messages: Sequence[BaseMessage], asked: str, untrusted_tools: Collection[str], run: Run) -> Arrival:
    """The arrival for an agent's turn.

    One message may be answered several times: by each agent of a graph, or again at another middleware's request. Each
    answer gets its own episode, through a suffix that depends on its place in the run.
    """
    spoken = [at for at, message in enumerate(messages) if isinstance(message, HumanMessage)]
    if not spoken:
        raise InvalidInput("The agent's messages must hold one of the user's.")
    at = next((at for at in spoken if messages[at].id == asked), spoken[-1])
    arrival = hosts_arrival([*messages[:at], _with_text(messages[at])], run)
    parents = [part.partition(":")[0] for part in run.from_config("checkpoint_ns").split("|")[:-1]]
    place = [*parents, *(str(message.id) for message in messages[at + 1 :] if message.type != "system")]
    suffix = "+" + digest(repr(place), 4) if place else ""
    trigger = arrival.trigger.model_copy(update={"instructions": ""})  # the agent sends its own system message
    untrusted = _shows_untrusted(messages, untrusted_tools)
    return arrival.model_copy(
        update={"trigger": trigger, "hosted": True, "suffix": suffix, "shows_untrusted": untrusted}
    )


def _shows_untrusted(messages: Sequence[BaseMessage], untrusted_tools: Collection[str]) -> bool:
    """Whether any tool result is untrusted, by our mark or by its tool's name.

    An app's own history may drop the mark.
    """
    names = {call["id"]: call["name"] for m in messages if isinstance(m, AIMessage) for call in m.tool_calls}
    results = (message for message in messages if isinstance(message, ToolMessage))
    return any(is_untrusted(m) or names.get(m.tool_call_id, m.name) in untrusted_tools for m in results)


def _with_text(message: BaseMessage) -> BaseMessage:
    """The message as text only, for memory. The agent keeps its pictures and files, and its model still sees them."""
    is_mute = isinstance(message.content, list) and not message.text.strip()
    return message.model_copy(update={"content": ONLY_ATTACHMENTS if is_mute else str(message.text)})
