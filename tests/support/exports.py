"""Makes small files in the shapes that other programs export."""

import io
import json
import zipfile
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


def mbox(*mails):
    return "".join(f"From someone@example.org Sat Mar  2 08:00:00 2024\n{one}\n" for one in mails)


def pdf(*pages, password=None):
    """A page that is given as empty text has none, as in a scan."""
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def named(**entries):
        return DictionaryObject({NameObject(f"/{name}"): value for name, value in entries.items()})

    writer = PdfWriter()
    font = named(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page, drawing = writer.add_blank_page(300, 300), DecodedStreamObject()
        drawing.set_data(f"BT /F 12 Tf 20 200 Td ({text}) Tj ET".encode())
        page.update(named(Resources=named(Font=named(F=font))))
        page.replace_contents(drawing)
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
