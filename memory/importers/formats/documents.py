"""PDF, Word and HTML documents. Each is one item, known by its text, so a copy under another name is a repeat."""

import io
from contextlib import suppress
from datetime import datetime
from zipfile import BadZipFile, ZipFile

from wakeful.memory.importers.archives import UnpackLimit
from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats import word
from wakeful.memory.importers.items import Found, Item, Unreadable, fault, identify, left_out
from wakeful.memory.importers.options import Options


def read_pdf(file: File, _: Options) -> Found:
    from pypdf import PdfReader

    pdf = PdfReader(io.BytesIO(file.read()))
    if pdf.is_encrypted and not pdf.decrypt(""):
        raise Unreadable("it is locked with a password: save a copy without one")
    pages = {}
    for number, page in enumerate(pdf.pages, 1):
        try:
            pages[number] = page.extract_text().strip()
        except Exception as error:  # noqa: BLE001 - a boundary: one damaged page is reported, and the others are kept
            yield fault(f"page {number}", error)
    if not any(pages.values()):
        raise Unreadable("it has no text, so it is probably a scan: run it through OCR first")
    yield from (
        left_out(f"page {number}", "it has no text, and may be a scan") for number in pages if not pages[number]
    )
    author = time = None
    if about := pdf.metadata:
        with suppress(ValueError):  # many programs write the date in a way of their own
            author, time = about.author, about.creation_date
    yield _document(file, "\n\n".join(filter(None, pages.values())), author, time)


def read_docx(file: File, _: Options) -> Found:
    import docx

    content = io.BytesIO(file.read())
    try:
        with ZipFile(content) as archive:
            UnpackLimit(file.size).spend(archive)
            has_properties = "docProps/core.xml" in archive.namelist()
    except BadZipFile as error:
        raise Unreadable("it is not a Word document, or it is locked with a password") from error
    document = docx.Document(content)
    about = document.core_properties  # where there are none, as from Google Docs, it makes some up with today's date
    time = about.modified or about.created if has_properties else None
    yield _document(file, word.text(document), about.author, time)


def read_html(file: File, options: Options) -> Found:
    import trafilatura

    # Given bytes, trafilatura goes by the charset that the page declares.
    page = file.read() if options.encoding == "utf-8-sig" else file.read_text(options.encoding)
    dating = {"extensive_search": False, "original_date": True}
    found = trafilatura.bare_extraction(page, favor_recall=True, with_metadata=True, date_extraction_params=dating)
    if not isinstance(found, trafilatura.settings.Document) or not found.text:
        yield _document(file, trafilatura.html2txt(page), None, None)
        return
    text = found.text if (found.title or "") in found.text else f"{found.title}\n\n{found.text}"
    yield _document(file, text, found.author, datetime.fromisoformat(found.date) if found.date else None)


def _document(file: File, text: str, author: object, time: datetime | None) -> Item:
    if not text.strip():
        raise Unreadable("it has no text")
    return Item(
        id=identify("document", *text.split()),
        text=text,
        thread=f"document:{file.path.name}",
        time=time if time and 1900 <= time.year <= 9000 else None,
        speaker=author if isinstance(author, str) else None,
    )
