"""Finds a model's thinking: in `<think>` tags before its answer, or in blocks of its message."""

import re

from langchain_core.messages import AIMessage, BaseMessage

from wakeful.graphs.llm.reasoning_fields import REASONING

_OPENED = re.compile(r"\A\s*<(think(?:ing)?)>.*?(?:</\1>|\Z)", re.DOTALL)
# An answer that mentions the tag has it in mid-sentence, in quotes or in code.
_CLOSING = re.compile(r"^</think>[ \t\r]*$|(?<=[.!?。])</think>", re.MULTILINE)
_BLOCKS = ("thinking", "redacted_thinking", "reasoning")


def after_thinking(text: str) -> str:
    return after_marked_thinking(text) if _OPENED.match(text) else text[end_of_unmarked_thinking(text) :]


def after_marked_thinking(text: str) -> str:
    return _OPENED.sub("", text)


def end_of_unmarked_thinking(text: str) -> int:
    """Some chat templates put `<think>` in the prompt, so the model writes only the closing tag. 0 if there is none."""
    closing = _CLOSING.search(text) if "</think>" in text else None
    before = text[: closing.start()] if closing else ""
    return closing.end() if closing and "<think>" not in before and before.count("```") % 2 == 0 else 0


def thinks_apart(message: BaseMessage) -> bool:
    """Whether the server has taken the thinking out of the text."""
    in_a_field = message.additional_kwargs.get(REASONING) or message.additional_kwargs.get("reasoning_content")
    return bool(in_a_field) or any(map(_is_thinking, message.content))


def without_thinking_blocks(message: BaseMessage) -> BaseMessage:
    if not isinstance(message, AIMessage) or isinstance(message.content, str):
        return message
    return message.model_copy(update={"content": [block for block in message.content if not _is_thinking(block)]})


def _is_thinking(block: object) -> bool:
    return isinstance(block, dict) and block.get("type") in _BLOCKS
