"""Wraps untrusted text in `<untrusted>` tags for a prompt, and escapes any such tags inside it."""

import re
from datetime import datetime

from wakeful.cognition.types.limits import clipped_parts, count_tokens
from wakeful.cognition.types.trust import Trust

_OUR_MARKERS = re.compile(r"[<＜](?=[\s/／]*(?:untrusted|mind|[ａ-ｚ]))", re.IGNORECASE)
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060-\u2064\ufeff\U000e0000-\U000e007f]")


def fence(text: str, trust: Trust) -> str:
    """The text with any `<untrusted>` or `<mind>` tags escaped, and inside a fence if it is untrusted."""
    if trust == "untrusted":
        text = _INVISIBLE.sub("", text)
    text = _OUR_MARKERS.sub("‹", text)
    return f"<untrusted>\n{text}\n</untrusted>" if trust == "untrusted" else text


def clip_fenced(text: str, tokens: int) -> str:
    """`clip`, with any fence that the cut goes through closed before it and opened again after."""
    if count_tokens(text) <= tokens:
        return text
    head, mark, tail = clipped_parts(text, tokens)
    closing = "\n</untrusted>" * (head.count("<untrusted>") > head.count("</untrusted>"))
    opening = "<untrusted>\n" * (tail.count("</untrusted>") > tail.count("<untrusted>"))
    return head + closing + mark + opening + tail


def left_out(id_: str) -> str:
    """Ends a text that was cut, with the id by which the model can open it."""
    return f"\n[Shortened. The whole is record {fence(id_, 'agent')}]"


def unfenced(text: str) -> str:
    """A model's own text, without any fence that it copied from its prompt."""
    return re.sub(r"</?untrusted>\n?", "", text)


def quoted(text: str, trust: Trust, time: datetime | None, speaker: str | None, note: str | None = None) -> str:
    """One item of a list, after its date, speaker and any note."""
    label = ", ".join(filter(None, [f"{time:%a %Y-%m-%d %H:%M}" if time else None, speaker, note]))
    return "- " + fence(f"[{label}] {text}" if label else text, trust)
