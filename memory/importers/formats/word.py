"""The text of a Word document. python-docx's own leaves out tracked insertions, form fields, text boxes and notes."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from docx.document import Document

_MARGINS = ("/header", "/footnotes", "/endnotes", "/footer")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = ("del", "moveFrom", "pPr", "Fallback")
"""What was struck out or moved, a paragraph's tab stops, and the copy of a text box for older programs."""


def text(document: "Document") -> str:
    """The body with its tracked changes accepted, and then what its margins say, each once."""
    from docx.oxml import parse_xml

    links = document.part.rels.values()
    margins = (parse_xml(link.target_part.blob) for link in links if link.reltype.endswith(_MARGINS))
    texts = (_text(root).strip() for root in (document.element, *margins))
    return "\n\n".join(dict.fromkeys(filter(None, texts)))


def _text(element: Any) -> str:
    name = str(element.tag).rpartition("}")[2]
    if name in _UNSEEN:
        return ""
    inner = [_text(child) for child in element]
    match name:
        case "t":
            return element.text or ""
        case "p":
            return "".join(inner) + "\n"
        case "txbxContent":
            return "\n" + "".join(inner)
        case "tr":
            return " | ".join(" ".join(cell.split()) for cell in inner if cell) + "\n"
        case _:
            return _CHARACTERS.get(name) or "".join(inner)
