"""Finds a model's thinking: in `<think>` tags before its answer, or in blocks of its message."""

import re

from langchain_core.messages import AIMessage, BaseMessage

from wakeful.graphs.llm.reasoning import REASONING

_OPENED = re.compile(r"\s*<(think(?:ing)?)>.*?(?:</\1>|\Z)", re.DOTALL)
# An answer that mentions the tag has it in mid-sentence, in quotes or in code.
_CLOSING = re.compile(r"^</think>[ \t\r]*$|(?<=[.!?。])</think>", re.MULTILINE)
_FAMILIES = re.compile(r"think|reason|\br1\b|qwq|qwen-?3|deepseek|glm|minimax|nemotron|kimi|exaone|olmo", re.IGNORECASE)
_BLOCKS = ("thinking", "redacted_thinking", "reasoning")


def after_thinking(text: str) -> str:
    opened = _OPENED.match(text)
    return text[opened.end() if opened else end_of_unmarked_thinking(text) :]


def end_of_unmarked_thinking(text: str) -> int:
    """Some chat templates put `<think>` in the prompt, so the model writes only the closing tag. 0 if there is none."""
    closing = _CLOSING.search(text)
    before = text[: closing.start()] if closing else ""
    return closing.end() if closing and "<think>" not in before and before.count("```") % 2 == 0 else 0


def may_think_unmarked(model_name: str) -> bool:
    """Whether the name is of a family that has such templates."""
    return bool(_FAMILIES.search(model_name))


def thinks_apart(message: BaseMessage) -> bool:
    """Whether the server has taken the thinking out of the text."""
    return bool(message.additional_kwargs.get(REASONING) or message.additional_kwargs.get("reasoning_content"))


def without_thinking_blocks(message: BaseMessage) -> BaseMessage:
    if not isinstance(message, AIMessage) or isinstance(message.content, str):
        return message
    kept = [block for block in message.content if isinstance(block, str) or block.get("type") not in _BLOCKS]
    return message.model_copy(update={"content": kept})
