"""Shows attachments, and the pictures of tools, to the model.

They are put into each prompt from the store, so that no checkpoint, plan or trace holds a picture.
"""

from collections.abc import Sequence

from langchain_core.messages import BaseMessage, ToolMessage

from wakeful.cognition.rules.fences import fence, left_out
from wakeful.cognition.types.attachments import Picture
from wakeful.cognition.types.calls import ToolEvent
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.records import Record
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.llm.pictures import with_text
from wakeful.memory.stores.attachments import Attachments

MAX_DOCUMENT_TOKENS = 32_000


def with_own_attachments(message: BaseMessage, record: Record, deps: Dependencies) -> BaseMessage:
    """This turn's message with its attachments. Its documents may take a third of the model's context."""
    store = deps.stores.attachments
    attached = store.of([record])[record.id]
    tokens = min(deps.gateway.context("act") // 3, MAX_DOCUMENT_TOKENS)
    for each in (each for each in attached if clip(each.text, tokens // len(attached)) != each.text):
        deps.log.warn(f"{each.speaker} is long, so the model was shown only part of it. It can look up the rest.")
    return with_attachments(message, attached, tokens, store)


def with_attachments(message: BaseMessage, attached: Sequence[Record], tokens: int, store: Attachments) -> BaseMessage:
    """The message with its documents, which share `tokens`, and then its pictures."""
    texts = [str(message.text)]
    for record in attached:
        text = clip(record.text, max(tokens // len(attached), 50))
        texts.append(fence(f"[{record.speaker}]\n{text}", "untrusted") + left_out(record.id) * (text != record.text))
    pictures = store.pictures([record.id for record in attached])
    return with_pictures(message.model_copy(update={"content": "\n\n".join(texts)}), pictures)


def with_tool_pictures(
    messages: Sequence[BaseMessage], events: Sequence[ToolEvent], store: Attachments
) -> list[BaseMessage]:
    showing = {event.call.id: event.result.pictured for event in events}
    return [
        with_pictures(each, store.pictures(showing.get(each.tool_call_id, ())))
        if isinstance(each, ToolMessage)
        else each
        for each in messages
    ]


def with_pictures(message: BaseMessage, pictures: Sequence[Picture]) -> BaseMessage:
    content = with_text(str(message.text), [picture.block() for picture in pictures])
    return message.model_copy(update={"content": content}) if pictures else message
