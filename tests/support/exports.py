"""Makes small files in the shapes that other programs export."""

import io
import json
import zipfile
from email.message import EmailMessage
from pathlib import Path

NOON = 1_709_294_400  # 2024-03-01 12:00 UTC


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return packed.getvalue()


def gpt_message(role, *parts, kind="text", time=NOON + 0.5, **more):
    return {"author": {"role": role}, "create_time": time, "content": {"content_type": kind, "parts": parts}, **more}


def gpt_conversation(*messages, **more):
    """One straight branch under a root that has no message."""
    mapping = {f"n{at}": {"parent": f"n{at - 1}", "message": message} for at, message in enumerate(messages, 1)}
    mapping["n0"] = {"parent": None, "message": None}
    whole = {"id": "c1", "title": "Kiln", "create_time": NOON, "mapping": mapping, "current_node": f"n{len(messages)}"}
    return whole | more


def mail(body, **headers):
    usual = {"From": "Bo Lind <bo@example.org>", "Date": "Fri, 1 Mar 2024 13:00:00 +0100", "Subject": "Kiln"}
    given = usual | {name.replace("_", "-"): value for name, value in headers.items()}
    return "".join(f"{name}: {value}\n" for name, value in given.items() if value) + f"\n{body}\n"


def mail_with(files, **headers):
    """A mail with attachments, given by their names. None says what it is."""
    message = EmailMessage()
    for name, value in ({"From": "Bo Lind <bo@example.org>", "Subject": "Kiln"} | headers).items():
        message[name] = value
    message["Date"] = "Fri, 1 Mar 2024 13:00:00 +0100"
    message.set_content("See these")
    for name, content in files.items():
        message.add_attachment(as_bytes(content), "application", "octet-stream", filename=name)
    message.set_boundary(f"part-{len(str(files))}")  # not a random one, so that seeded tests repeat
    return message.as_bytes()


def mbox(*mails):
    return "".join(f"From someone@example.org Sat Mar  2 08:00:00 2024\n{one}\n" for one in mails)


def pdf(*pages, password=None, annotations=()):
    """A page that is given as empty text has none, as in a scan."""
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, TextStringObject

    def named(**entries):
        return DictionaryObject({NameObject(f"/{name}"): value for name, value in entries.items()})

    writer = PdfWriter()
    font = named(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page, drawing = writer.add_blank_page(300, 300), DecodedStreamObject()
        drawing.set_data(f"BT /F 12 Tf 20 200 Td ({text}) Tj ET".encode())
        page.update(named(Resources=named(Font=named(F=font))))
        page.replace_contents(drawing)
    for annotation in annotations:
        written = {key: (NameObject if text[:1] == "/" else TextStringObject)(text) for key, text in annotation.items()}
        writer.add_annotation(0, named(**written))
    writer.add_metadata({"/Author": "Bo Lind", "/CreationDate": "D:20240301120000Z"})
    if password:
        writer.encrypt(password, algorithm="AES-128")
    writer.write(out := io.BytesIO())
    return out.getvalue()


def slack(**days):
    return {
        "users.json": [{"id": "U1", "name": "ana", "profile": {"real_name": "Ana Ruiz"}}, {"id": "U2", "name": "bo"}],
        "channels.json": [{"id": "C1", "name": "studio"}],
        "dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
        **{f"{name.replace('_', '/2024-03-0')}.json": messages for name, messages in days.items()},
    }


def workbook(change=None, **sheets):
    """`change` is given the workbook before it is saved."""
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(book)
    book.save(out := io.BytesIO())
    return out.getvalue()


def repacked(package, change):
    """A document that is a ZIP inside, after `change` has been given its parts by name."""
    with zipfile.ZipFile(io.BytesIO(package)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    change(parts)
    return zipped(parts)


def epub(*chapters, **more_parts):
    """The chapters are packed in the reverse of their order."""
    numbers = range(len(chapters))
    items = "".join(
        f'<item id="c{n}" href="part%20{9 - n}.xhtml" media-type="application/xhtml+xml"/>' for n in numbers
    )
    package = f"""<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <metadata><dc:title>Clay</dc:title><dc:creator>Bo Lind</dc:creator></metadata><manifest>{items}</manifest>
        <spine>{"".join(f'<itemref idref="c{n}"/>' for n in numbers)}</spine></package>"""
    container = '<container><rootfiles><rootfile full-path="book/all.opf"/></rootfiles></container>'
    pages = {f"book/part {9 - n}.xhtml": f"<html><body><p>{chapters[n]}</p></body></html>" for n in reversed(numbers)}
    parts = {"mimetype": "application/epub+zip", "META-INF/container.xml": container, "book/all.opf": package}
    return zipped(parts | pages | more_parts)


def telegram_message(id_, sender, text, **more):
    known = {"from": sender, "from_id": {"Ana": "user1"}.get(sender, "user2")}
    when = {"date": "2024-03-01T13:00:00", "date_unixtime": str(NOON)}
    return {"id": id_, "type": "message", **when, **known, "text": text} | more


def telegram_chat(*messages, name="Bo", id_=2):
    return {"name": name, "type": "personal_chat", "id": id_, "messages": messages}
