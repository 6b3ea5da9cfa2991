"""Word documents. python-docx's own text leaves out tracked insertions, form fields, text boxes and notes."""

from dataclasses import replace
from typing import Any

from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.documents import addition, document, document_id, open_package, unread_parts
from wakeful.memory.importers.formats.markup import struck, superscript
from wakeful.memory.importers.items import Found, left_out
from wakeful.memory.importers.options import Options

_MARGINS = ("/header", "/footnotes", "/endnotes", "/footer")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MATH = {"sup": "^({})", "sub": "_({})", "num": "({})/", "den": "({})", "rad": "√({})", "d": "({})"}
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

    roots = opened.element, *linked(*_MARGINS)
    text, unmarked = (
        "\n\n".join(dict.fromkeys(filter(None, (shown_text(root, marks=marks).strip() for root in roots))))
        for marks in (True, False)
    )
    about = opened.core_properties  # where there are none, as from Google Docs, it makes some up with today's date
    time = about.modified or about.created if "docProps/core.xml" in parts else None
    whole = document(file, text, about.author, time)
    yield replace(whole, former_id=document_id(unmarked))
    comments = [_comment(comment) for root in linked("/comments") for comment in root]
    yield from addition(file, whole, "Comments on", comments)
    yield from unread_parts(parts)
    if opened.element.xpath("//w:numPr"):
        yield left_out("", "the numbers and bullets of lists are not read")


def _comment(element: Any) -> str:
    author = next((value for name, value in element.items() if name.endswith("}author")), None)
    return f"{author or 'Someone'}: {shown_text(element).strip()}"


def shown_text(element: Any, *, marks: bool = True) -> str:
    """The text of an element of a document, or of a slide, whose tags have the same names.

    With `marks`, it shows what is raised, struck out, or part of a fraction.
    """
    name = _name(element.tag)
    if name in _UNSEEN:
        return ""
    inner = [shown_text(child, marks=marks) for child in element]
    match name:
        case "t":
            return element.text or ""
        case "p":
            return "".join(inner) + "\n"
        case "txbxContent":
            return "\n" + "".join(inner)
        case "tr":
            return " | ".join(" ".join(cell.split()) for cell in inner if cell) + "\n"
        case "r" if marks:
            return _styled("".join(inner), element)
        case _ if marks and name in _MATH and any(inner):
            return _MATH[name].format("".join(inner))
        case _:
            return _CHARACTERS.get(name) or "".join(inner)


def _styled(text: str, run: Any) -> str:
    """Word gives a run's style as elements, and PowerPoint as attributes."""
    style = {}
    for properties in (child for child in run if _name(child.tag) == "rPr"):
        style = {_name(child.tag): next(iter(child.values()), "on") for child in properties} | dict(properties.items())
    if style.get("vertAlign") == "superscript" or style.get("baseline", "0")[:1] not in "0-":
        text = superscript(text)
    is_struck = any(style.get(name, "0") not in ("0", "false", "noStrike") for name in ("strike", "dstrike"))
    return struck(text) if is_struck else text


def _name(tag: object) -> str:
    return str(tag).rpartition("}")[2]
