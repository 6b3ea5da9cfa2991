"""PDF: the text of its pages, what was filled into its form, and its comments."""

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.documents import PICTURES, addition, document
from wakeful.memory.importers.items import Found, Unreadable, fault, left_out
from wakeful.memory.importers.options import Options


def read(file: File, _: Options) -> Found:
    from pypdf import PdfReader

    pdf = PdfReader(io.BytesIO(file.read()))
    if pdf.is_encrypted and not pdf.decrypt(""):
        raise Unreadable("it is locked with a password: save a copy without one")
    pages, written_in, has_pictures = {}, list[str](), False
    for number, page in enumerate(pdf.pages, 1):
        try:
            pages[number] = page.extract_text().strip()
            written_in += _written_in(page, number)
            has_pictures = has_pictures or bool(page.images)
        except Exception as error:  # noqa: BLE001 - a boundary: one damaged page is reported, and the others are kept
            yield fault(f"page {number}", error)
    written_in = list(dict.fromkeys(written_in))
    if not (any(pages.values()) or written_in):
        raise Unreadable("it has no text, so it is probably a scan: run it through OCR first")
    yield from (
        left_out(f"page {number}", "it has no text, and may be a scan") for number in pages if not pages[number]
    )
    author = time = None
    if about := pdf.metadata:
        with suppress(ValueError):  # many programs write the date in a way of their own
            author, time = about.author, about.creation_date
    printed = "\n\n".join(filter(None, pages.values()))
    yield (whole := document(file, printed or "\n".join(written_in), author, time))
    yield from addition(file, whole, "Written into", written_in if printed else ())
    if has_pictures:
        yield left_out("", PICTURES)
    yield from (left_out(name, "the files that are embedded in a document are not read") for name in pdf.attachments)
    if "/XFA" in _resolved(pdf.root_object.get("/AcroForm", {})) and not written_in:
        yield left_out("", "its form is of a kind (XFA) whose values are not read: print it to a new PDF")


def _written_in(page: Any, number: int) -> Iterator[str]:
    """The page's form fields that have a value, and its comments."""
    for annotation in map(_resolved, _resolved(page.get("/Annots")) or ()):
        if not isinstance(annotation, dict):
            continue
        if annotation.get("/Subtype") == "/Widget":
            if value := _value(_inherited(annotation, "/V")):
                choices = [_resolved(choice) for choice in _inherited(annotation, "/Opt") or ()]
                # A choice may be a pair of what is saved and what is shown.
                value = next((pair[1] for pair in choices if isinstance(pair, list) and pair[0] == value), value)
                yield f"{_inherited(annotation, '/TU') or _inherited(annotation, '/T') or 'Field'}: {value}"
        elif annotation.get("/Subtype") not in ("/Link", "/Popup") and (said := _resolved(annotation.get("/Contents"))):
            yield f"Comment on page {number}: {said}"


def _inherited(field: Any, key: str) -> Any:
    """A field that is drawn in several places, or as a group of buttons, has its name and value on their parent."""
    return _resolved(field.get(key) or (_resolved(field.get("/Parent")) or {}).get(key))


def _value(value: Any) -> str:
    from pypdf.generic import NameObject, StreamObject

    match value:
        case NameObject():  # the state of a box or button
            return "" if value == "/Off" else str(value[1:])
        case StreamObject():
            return value.get_data().decode(errors="replace")
        case dict():
            return "signed"
        case list():
            return ", ".join(_value(_resolved(one)) for one in value)
    return str(value or "").strip()


def _resolved(value: Any) -> Any:
    return value.get_object() if hasattr(value, "get_object") else value
