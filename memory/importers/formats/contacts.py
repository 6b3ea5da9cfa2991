"""Contacts in the vCard format: a record for each card."""

import re
from collections.abc import Iterator
from typing import Any

from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import Found, Item, Unreadable, each, files_extra, identify, left_out
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.times import time_or_none

_LABELS = {
    "TEL": "Phone",
    "ADR": "Address",
    "LABEL": "Address",
    "BDAY": "Birthday",
    "ORG": "Organization",
    "URL": "Link",
    "IMPP": "Messenger",
    "X-ABDATE": "Date",
    "X-ABRELATEDNAMES": "Related",
    "X-ANDROID-CUSTOM": "Detail",
}
_MEDIA = re.compile(
    r"^(?:[\w-]+\.)?(?:PHOTO|LOGO|SOUND|KEY|X-MS-CARDPICTURE)[;:].*\n(?:[ \t].*\n|[\w+/=]+\n)*",
    re.IGNORECASE | re.MULTILINE,
)
"""These are taken out unread, since phones write base64 that the library refuses."""
_NOT_SHOWN = re.compile(
    r"VERSION|PRODID|UID|REV|FN|N|CLASS|CLIENTPIDMAP|VND-.*|X-(?:AB(?:LABEL|UID|ADR|SHOWAS)|MS-OL-.*|IMAGE.*|EVOLUTION-FILE-AS"
    r"|SHARED-PHOTO.*|ADDRESSING-GRAMMAR|APPLE-.*)"
)
_UNTELLING_TYPES = ("internet", "pref", "voice")
_PARTS = (
    "prefix",
    "given",
    "additional",
    "family",
    "suffix",
    "box",
    "extended",
    "street",
    "code",
    "city",
    "region",
    "country",
)
"""Those of a name, and then of an address, in the order in which they are written."""
_ANDROID_KIND = re.compile(r"vnd\.android\.cursor\.item/|(?<=;);+|;+$")


def read(file: File, options: Options) -> Found:
    with files_extra():
        import vobject

    def card(text: str, place: str) -> Found:
        if not text.upper().startswith("BEGIN:VCARD"):
            raise Unreadable("it does not begin with BEGIN:VCARD, as a contact does")
        yield from _card(vobject.readOne(_MEDIA.sub("", text), allowQP=True), place)
        if _MEDIA.search(text):
            yield left_out(place, "a contact's picture, sound or key is not read")

    yield from each("card", _cards(file, options.encoding), card)


def _cards(file: File, encoding: str) -> Iterator[str]:
    """The text of each, so that a damaged one spoils no other."""
    card: list[str] = []
    with file.open_text(encoding) as lines:
        for line in (line.lstrip("\ufeff") for line in lines):  # files that were joined each have their own mark
            if line.upper().startswith("BEGIN:VCARD") and card:
                yield "".join(card)
                card = []
            if line.strip():
                card.append(line.strip() + "\n" if line.upper().startswith(("BEGIN:", "END:")) else line)
    if card:
        yield "".join(card)


def _card(card: Any, place: str) -> Found:
    fields = list(card.getChildren())
    first = {field.name: _value(field) for field in reversed(fields) if field.name in ("FN", "N", "ORG", "UID", "REV")}
    name = first.get("FN") or first.get("N") or first.get("ORG") or ""
    # Apple names a field by another field in the same group.
    labels = {
        field.group: _value(field).strip("_$!<>") for field in fields if field.name == "X-ABLABEL" and field.group
    }
    lines = [f"Full name: {first['N']}"] if set(first.get("N", "").split()) - set(re.split(r"[\s,]+", name)) else []
    for field in fields:
        if not _NOT_SHOWN.fullmatch(field.name) and (value := _value(field)):
            lines.append(f"{_label(field, labels.get(field.group))}: {value}")
    if not (name or lines):
        yield left_out(place, "it has no text")
        return
    yield Item(
        id=identify("contact", name, sorted(lines)),
        text="\n".join([f"Contact: {name}".strip(), *lines]),
        thread=f"contact:{name[:200]}" + f" ({identify('', first.get('UID'))[-8:]})" * ("UID" in first),
        time=time_or_none(first.get("REV")),
        versioned_by="thread" if "UID" in first else None,
    )


def _label(field: Any, own: str | None) -> str:
    written = [own] if own else [*field.params.get("TYPE", []), *field.singletonparams]
    types = [kind for types in written for kind in types.lower().split(",") if kind not in _UNTELLING_TYPES]
    label = _LABELS.get(field.name) or field.name.removeprefix("X-").replace("-", " ").capitalize()
    return f"{label} ({', '.join(types)})" if types else label


def _value(field: Any) -> str:
    value = field.value
    if field.name in ("N", "ADR") and not isinstance(value, str):
        parts = [getattr(value, part, "") for part in _PARTS]
        words = [word for part in parts for word in ([part] if isinstance(part, str) else part) if word.strip()]
        return (" " if field.name == "N" else ", ").join(" ".join(word.split()) for word in words)
    text = ", ".join(filter(None, map(str, value))) if isinstance(value, list) else str(value)
    if year := field.params.get("X-APPLE-OMIT-YEAR"):  # a birthday with no year is stored with a made-up one
        text = text.replace(year[0], "-", 1)
    return (
        _ANDROID_KIND.sub("", text).removeprefix("tel:").strip()
        if field.name in ("TEL", "X-ANDROID-CUSTOM")
        else text.strip()
    )
