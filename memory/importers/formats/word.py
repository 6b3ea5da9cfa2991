"""Word documents. python-docx's own text leaves out tracked insertions, form fields, text boxes and notes."""

from typing import Any

from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.documents import addition, document, open_package, unread_parts
from wakeful.memory.importers.items import Found
from wakeful.memory.importers.options import Options

_MARGINS = ("/header", "/footnotes", "/endnotes", "/footer")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = ("del", "moveFrom", "pPr", "Fallback")
"""What was struck out or moved, a paragraph's tab stops, and the copy of a text box for older programs."""


def read(file: File, _: Options) -> Found:
    """The body with its tracked changes accepted, and then what its margins say, each once."""
    import docx
    from docx.oxml import parse_xml

    content, parts = open_package(file, "a Word document")
    opened = docx.Document(content)

    def linked(*kinds: str) -> list[Any]:
        return [parse_xml(link.target_part.blob) for link in opened.part.rels.values() if link.reltype.endswith(kinds)]

    texts = (shown_text(root).strip() for root in (opened.element, *linked(*_MARGINS)))
    about = opened.core_properties  # where there are none, as from Google Docs, it makes some up with today's date
    time = about.modified or about.created if "docProps/core.xml" in parts else None
    yield (whole := document(file, "\n\n".join(dict.fromkeys(filter(None, texts))), about.author, time))
    comments = [_comment(comment) for root in linked("/comments") for comment in root]
    yield from addition(file, whole, "Comments on", comments)
    yield from unread_parts(parts)


def _comment(element: Any) -> str:
    author = next((value for name, value in element.items() if name.endswith("}author")), None)
    return f"{author or 'Someone'}: {shown_text(element).strip()}"


def shown_text(element: Any) -> str:
    """The text of an element of a document, or of a slide, whose tags have the same names."""
    name = str(element.tag).rpartition("}")[2]
    if name in _UNSEEN:
        return ""
    inner = [shown_text(child) for child in element]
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
