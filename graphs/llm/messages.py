"""Reads what a model wrote: its visible text, and its tool calls with their defects."""

import json
import re
from typing import Any

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, ToolMessage
from langchain_core.messages import ToolCall as LangChainCall

from wakeful.cognition.rules.fences import unfenced
from wakeful.cognition.types.calls import ToolCall, ToolResult
from wakeful.cognition.types.limits import MAX_NESTING, MAX_TEXT_BYTES, is_too_deep, storable
from wakeful.cognition.types.trace import Message
from wakeful.graphs.llm.finish_reasons import was_cut_off
from wakeful.graphs.llm.pictures import IN_A_TRACE, noted
from wakeful.graphs.llm.thinking import after_marked_thinking, after_thinking, thinks_apart
from wakeful.memory.db.scope import new_id

CUT_OFF = "The model was cut off at its output limit. Raise output_tokens under [gateway]."
_BRIEFING = re.compile(r"(?<!`)<mind>(?:(?!<mind>).)*?</mind>", re.DOTALL)
_ROLES = {"human": "user", "ai": "assistant", "AIMessageChunk": "assistant"}


def visible(text: str) -> str:
    """The text without the thinking that some models write before it, or a `<mind>` block, as old prompts had."""
    return answer_in(text, thinks_apart=False)


def text_of(message: AIMessage) -> str:
    """The visible text of a whole message."""
    return answer_in(str(message.text), thinks_apart=thinks_apart(message))


def answer_in(text: str, *, thinks_apart: bool) -> str:
    """The text without thinking. If the server sent the thinking separately, a lone closing tag is kept as text."""
    answer = after_marked_thinking(text) if thinks_apart else after_thinking(text)
    return storable(unfenced(_BRIEFING.sub("", answer))).strip()


def json_in(text: str) -> Any:
    """The JSON object in an answer, whatever stands around it. Unlike LangChain's parser, it mends no cut-off one."""
    try:
        return json.loads(text[max(text.find("{"), 0) : text.rfind("}") + 1])
    except RecursionError as error:
        raise ValueError("its JSON is nested too deep") from error


def read_calls(message: AIMessage) -> list[ToolCall]:
    """The message's tool calls. LangChain repairs cut-off arguments in a stream, so the raw chunks are checked too."""
    chunks = message.tool_call_chunks if isinstance(message, AIMessageChunk) else []
    broken = {chunk["id"] for chunk in chunks if not is_json(chunk["args"] or "{}")}
    cut_off = "they were cut off before their end"
    calls = [
        _as_stored(call, cut_off if was_cut_off(message) or call["id"] in broken else None)
        for call in message.tool_calls
    ]
    not_json = "they were cut off, or are not a JSON object"
    return calls + [
        ToolCall(id=call["id"] or f"call_{new_id()}", name=call["name"] or "unnamed", arguments={}, defect=not_json)
        for call in message.invalid_tool_calls
    ]


def _as_stored(call: LangChainCall, defect: str | None) -> ToolCall:
    """A call whose arguments can be stored as JSON. NaN is kept as text, and oversized arguments become a defect."""
    if is_too_deep(given := call["args"]):
        given, defect = {}, f"they are nested over {MAX_NESTING} deep"
    written = storable(json.dumps(given, ensure_ascii=False, default=str))
    if len(written.encode()) > MAX_TEXT_BYTES:
        written, defect = "{}", "they are over the limit of 1 MB"
    arguments = json.loads(written, parse_constant=str)
    return ToolCall(id=call["id"] or f"call_{new_id()}", name=call["name"], arguments=arguments, defect=defect)


def for_sending_back(message: AIMessage, calls: list[ToolCall]) -> AIMessage:
    """The whole message, thinking blocks included, with calls that any server will accept."""
    return AIMessage(
        content=storable(message.content) if isinstance(message.content, str) else message.content,
        tool_calls=[LangChainCall(id=call.id, name=call.name, args=call.arguments) for call in calls],
        additional_kwargs={key: value for key, value in message.additional_kwargs.items() if key != "tool_calls"},
        response_metadata=message.response_metadata,
        id=message.id,
    )


def tool_message(call: ToolCall, result: ToolResult) -> ToolMessage:
    status = "success" if result.status == "ok" else "error"
    return ToolMessage(result.text, tool_call_id=call.id, name=call.name, status=status)


def traced(message: BaseMessage) -> Message:
    calls = read_calls(message) if isinstance(message, AIMessage) else []
    text = storable(str(noted(message, IN_A_TRACE).text))
    return Message(role=_ROLES.get(message.type, message.type), text=text, calls=tuple(calls))


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
