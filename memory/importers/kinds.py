"""Says what a file seems to be, and words the refusal of one that no reader takes."""

import mimetypes

from wakeful.memory.importers.advice import Advice
from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import Skipped

READ = (
    "Wakeful reads exports of ChatGPT, Claude, Slack, WhatsApp, Telegram and mem0, mail (.eml, .mbox), notes (.md, "
    ".txt), PDF, Word, PowerPoint, EPUB, HTML, tables (Excel, CSV, JSON), calendars (.ics), contacts (.vcf) and ZIPs"
)
_CONVERTIBLE = {
    "xls xlsb": "an Excel workbook in an older or binary format. Save it as .xlsx or CSV",
    "ods numbers": "a spreadsheet. Save it as .xlsx or CSV",
    "doc odt rtf pages": "a word processor's document. Save it as .docx",
    "ppt odp": "a presentation. Save it as .pptx",
    "mobi azw azw3 fb2": "an e-book. Convert it to EPUB",
    "msg emlx": "a mail in a mail program's own format. Save it as .eml",
    "pst ost olm": "an Outlook mailbox. Convert it to mbox",
    "enex": "an export of Evernote. Export the notes as HTML",
    "gz tgz tar 7z rar bz2 xz zst": "an archive. Unpack it",
    "zip": "a ZIP. Give it a name that ends in .zip, and import that",
    "sqlite sqlite3 db": "a database. Export its tables as CSV",
}
_BY_EXTENSION = {extension: kind for extensions, kind in _CONVERTIBLE.items() for extension in extensions.split()}
_MEDIA = {"image": "a picture", "audio": "a sound recording", "video": "a video", "font": "a font"}


def extension_by_content(file: File) -> str | None:
    """Such as "pdf". None for text, which may begin with any signature by chance, as "BMW" does with a bitmap's."""
    import filetype

    start = file.start()
    found: str | None = filetype.guess_extension(start)
    return found if found in ("pdf", "rtf") or b"\0" in start else None


def refusal(file: File, by_content: str | None) -> Skipped:
    """The skip for an unsupported file. It counts as a failure if the user named it, or it could be converted."""
    extension = file.suffix.removeprefix(".")
    media_type = mimetypes.guess_type(f"file.{by_content or extension}")[0] or ""
    convertible = _BY_EXTENSION.get(extension) or _BY_EXTENSION.get(by_content or "")
    is_text = not by_content and b"\0" not in file.start()
    media = _MEDIA.get(media_type.partition("/")[0]) if not is_text else None
    if kind := convertible or media:
        return Skipped("", f"it seems to be {kind}. {READ}", faulty=file.is_named or bool(convertible))
    kind = ("text" if is_text else "binary data") + f" ({media_type})" * bool(media_type)
    if not is_text:
        return Skipped("", f"it seems to be {kind}. {READ}", faulty=file.is_named)
    advice = Advice("format", ("notes", "csv"), alone=True)
    return Skipped(
        "", f"it seems to be {kind}. {READ}. If it is a note or a table", faulty=file.is_named, advice=advice
    )
