"""The text of HTML, with what its markup adds to the meaning."""

import re
from typing import Any

MAX_DEPTH = 255
"""The parser stops at the first element that lies deeper. Tags that are never closed can go that deep."""
_NESTING_TAG = re.compile(
    r"</?(?!blockquote|script|style|head)(?:(?P<line>br|div|p|t[dr]|li)\b|[a-z])[^<>]*>", re.IGNORECASE
)


def is_cut_short(tree: Any) -> bool:
    return bool(tree.xpath("/*" * (MAX_DEPTH + 1)))


def flattened(html: str) -> str:
    """The markup with only its lines, its quotes and what hides text."""
    return _NESTING_TAG.sub(lambda tag: "<br>" if tag["line"] else "", html)


def superscript(text: str) -> str:
    """10³ is not 103. But the ending of "1st" is part of its word."""
    return f"^{text}" if re.match(r"[-+−(]?\d", text) else text


def struck(text: str) -> str:
    return f"~~{text}~~" if text.strip() else text


def shown_text(tree: Any) -> str:
    """It changes the tree."""
    import html_text

    for element in tree.xpath("//sup"):
        element.text = superscript(element.text or "")
        element.drop_tag()  # or a space would stand before it
    for element in tree.xpath("//del | //s | //strike"):
        _replace(element, struck(element.text_content()))
    for element in tree.xpath("//input[not(@type='hidden' or @type='password' or @type='submit')]"):
        is_box = element.get("type") in ("checkbox", "radio")
        element.text = ("[x]" if "checked" in element.attrib else "[ ]") if is_box else element.get("value")
    for listing in tree.xpath("//ol"):
        start = listing.get("start", "")
        for number, entry in enumerate(listing.xpath("li"), int(start) if re.fullmatch(r"\d{1,9}", start) else 1):
            entry.text = f"{number}. {entry.text or ''}"
    for row in tree.xpath("//tr[not(.//table)][normalize-space()]"):  # or an empty cell would shift the others
        for cell in row.xpath("td | th")[1:]:
            cell.text = f" | {cell.text or ''}"
    return str(html_text.extract_text(tree))


def _replace(element: Any, text: str) -> None:
    element.clear(keep_tail=True)
    element.text = text
