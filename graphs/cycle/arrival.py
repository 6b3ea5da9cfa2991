"""`Arrival`: the input of a turn, which `sense` reads. It is built from a list of LangChain messages."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from wakeful.cognition.types.approvals import REQUEST
from wakeful.cognition.types.attachments import Attachment
from wakeful.cognition.types.checks import Check
from wakeful.cognition.types.episodes import Trigger
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import accept_name, accept_text, within_limit
from wakeful.cognition.types.trust import ASSISTANT, USER
from wakeful.graphs.runs import Run
from wakeful.memory.db.scope import new_id
from wakeful.memory.importers.attachments import accept_number, read_base64, read_bytes

EARLIER_MESSAGES = 500
ONLY_ATTACHMENTS = "(an attachment)"


class Said(Frozen):
    """An earlier message of the host's conversation."""

    id: str
    speaker: str
    text: str


class Arrival(Frozen):
    """A trigger, and what is needed to find its episode or to begin one."""

    trigger: Trigger
    message_id: str
    episode: str | None = None
    """The id that the caller chose, if it chose one."""
    earlier: Sequence[Said] = ()
    """The messages before it that the host holds. Some may not be stored yet."""
    attachments: Sequence[Attachment] = ()
    checks: Sequence[Check] = ()
    """The format that the caller requires of this reply. The checks become a rule for this turn only."""
    regenerate_as: str | None = None
    """If the message has an episode already, answer it again in a new one with this id."""
    hosted: bool = False
    """Under the middleware: the agent's messages are the prompt's history, and only the agent can run the turn."""
    suffix: str = ""
    """Appended to the episode's id, so that several agents can each answer the same message."""
    shows_untrusted: bool = False
    """The agent's messages hold a tool's untrusted output."""


def read_arrival(
    messages: Sequence[BaseMessage],
    thread: str,
    episode: str | None,
    attached: Sequence[Attachment] = (),
    *,
    deliberate: bool,
) -> Arrival:
    spoken = [message for message in messages if not isinstance(message, SystemMessage)]
    if not spoken or not isinstance(spoken[-1], HumanMessage):
        raise InvalidInput("The last message must be the user's.")
    *earlier, last = spoken
    attachments, text = [*attached, *attachments_in(last)], str(last.text)
    if attachments and deliberate:
        raise InvalidInput("Deliberation cannot read attachments. Send them first, and then ask it to deliberate.")
    told = dict.fromkeys(str(message.text) for message in messages if isinstance(message, SystemMessage))
    return Arrival(
        trigger=Trigger(
            text=accept_text(ONLY_ATTACHMENTS if attachments and not text.strip() else text, "message"),
            thread=accept_name(thread, "thread"),
            instructions=within_limit("\n\n".join(told), "system message"),
            deliberate=deliberate,
        ),
        message_id=last.id or new_id(),
        episode=accept_name(episode, "episode") if episode else None,
        attachments=attachments,
        earlier=[_said(message) for message in earlier[-EARLIER_MESSAGES:] if _is_conversation(message)],
    )


def hosts_arrival(messages: Sequence[BaseMessage], run: Run) -> Arrival:
    """The arrival under a host (a graph server or parent graph), whose context and config name the thread."""
    thread = str(run.from_context("thread") or run.from_config("thread_id") or "main")
    arrival = read_arrival(
        messages, thread, run.from_context("episode"), deliberate=bool(run.from_context("deliberate"))
    )
    return arrival.model_copy(update={"regenerate_as": new_id() if run.went_back else None})


def attachments_in(message: BaseMessage) -> list[Attachment]:
    blocks = [block for block in message.content_blocks if block["type"] != "text"]
    accept_number(len(blocks))
    return [_read_block(dict(block)) for block in blocks]


def _read_block(block: dict[str, Any]) -> Attachment:
    kind = block.get("value", block).get("type")  # LangChain wraps a kind that it does not know
    if kind not in ("image", "image_url", "file", "text-plain"):
        raise InvalidInput(f"A message may hold text, pictures and documents, but not {str(kind)[:40]}.")
    extras = block.get("extras") or {}
    about = {**(block.get("metadata") or extras.get("metadata") or {}), **extras, **block}
    name = next((str(about[key]) for key in ("filename", "name", "title") if about.get(key)), None)
    if text := block.get("text"):
        return read_bytes(str(text).encode(errors="replace"), name or "text.txt")
    data = str(block.get("base64") or block.get("url") or "")
    if not (block.get("base64") or data.startswith("data:")):
        raise InvalidInput("Send a picture or document itself, as base64. An address or a file's id is not fetched.")
    return read_base64(data, name, block.get("mime_type"))


def _is_conversation(message: BaseMessage) -> bool:
    """Whether a message belongs in memory. Text beside tool calls does not, nor does a request for approval."""
    if isinstance(message, AIMessage) and message.text.startswith(REQUEST):
        return False
    return (
        isinstance(message, HumanMessage | AIMessage) and bool(message.text) and not getattr(message, "tool_calls", ())
    )


def _said(message: BaseMessage) -> Said:
    speaker = USER if isinstance(message, HumanMessage) else ASSISTANT
    return Said(id=message.id or new_id(), speaker=speaker, text=within_limit(str(message.text), "message"))
