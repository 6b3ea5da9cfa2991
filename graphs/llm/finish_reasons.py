"""Reads why a model stopped: it was cut off, it refused, or its server broke off. Each provider has its own words."""

from langchain_core.messages import AIMessage

FILTERED = "The model's provider declined to answer this."
_KEYS = ("normalized_finish_reason", "finish_reason", "stop_reason", "done_reason", "status")
_CUT_OFF = {"length", "max_tokens", "model_length", "model_context_window_exceeded", "incomplete"}
_REFUSED = {"refusal", "content_filter", "safety", "prohibited_content", "blocklist", "spii", "recitation"}
_BROKEN = {"error", "failed", "insufficient_system_resource", "malformed_function_call"}


def was_cut_off(message: AIMessage) -> bool:
    return bool(_reasons(message) & _CUT_OFF) and not refusal_in(message)


def broken_by(message: AIMessage) -> str | None:
    """The finish reason, if it says that the server failed after it had begun to answer."""
    return max(_reasons(message) & _BROKEN, key=len, default=None)


def refusal_in(message: AIMessage) -> str | None:
    """What to tell the user, if the model refused or a filter stopped it."""
    blocks = [block for block in message.content if isinstance(block, dict) and block.get("type") == "refusal"]
    if words := message.additional_kwargs.get("refusal") or "".join(block.get("refusal") or "" for block in blocks):
        return str(words)
    is_blocked = (message.response_metadata.get("prompt_feedback") or {}).get("block_reason")  # Gemini, of a prompt
    return FILTERED if blocks or is_blocked or _reasons(message) & _REFUSED else None


def _reasons(message: AIMessage) -> set[str]:
    return {str(message.response_metadata.get(key)).lower() for key in _KEYS}
