"""The reasoning fields that servers add to OpenAI's format, and want back within a tool loop."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

REASONING = "reasoning_by_model"
"""The key in a message's `additional_kwargs`. A fallback is not sent another model's fields, which it might reject."""
_AS_THEY_CAME = ("reasoning_content", "reasoning", "extra_content")
_IN_PIECES = ("text", "summary")


def reasoning_in(written: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a message or a streamed piece of one, in a form that LangChain adds up without damage."""
    kept = {name: written[name] for name in _AS_THEY_CAME if written.get(name)}
    if details := written.get("reasoning_details"):  # wrapped, or LangChain would join every string in them
        kept["details"] = [{"piece": piece} for piece in details]
    for at, call in enumerate(written.get("tool_calls") or ()):
        if call.get("extra_content"):  # Gemini's thought signature
            kept.setdefault("calls", {})[call.get("id") or str(call.get("index") or at)] = call["extra_content"]
    return kept


def put_back(kept: Mapping[str, Any], sent: dict[str, Any]) -> None:
    """Add what `reasoning_in` kept to the message that is about to be sent."""
    sent.update({name: kept[name] for name in _AS_THEY_CAME if name in kept})
    if "details" in kept:
        sent["reasoning_details"] = list(_joined([each["piece"] for each in kept["details"]]))
    of_calls = kept.get("calls", {})
    for at, call in enumerate(sent.get("tool_calls", ())):
        if extra := of_calls.get(call["id"]) or of_calls.get(str(at)):
            call["extra_content"] = extra


def _joined(pieces: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """OpenRouter streams a block in pieces, and its signature holds only for the whole."""
    for _, group in groupby(pieces, lambda piece: (piece.get("type"), piece.get("index"), piece.get("data"))):
        run = list(group)
        block = {name: value for piece in run for name, value in piece.items() if value is not None}
        yield block | {name: "".join(piece.get(name) or "" for piece in run) for name in _IN_PIECES if name in block}
