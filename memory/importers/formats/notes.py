"""Notes in Markdown or plain text, such as an Obsidian vault."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from wakeful.cognition.language.columns import DATE_PROPERTIES
from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import Found, Item, Unreadable, identify, left_out
from wakeful.memory.importers.options import DateOrder, Options
from wakeful.memory.importers.times import detect_date_order, read_time

_FRONT_MATTER = re.compile(r"\A\s*---\n(?P<yaml>(?:.*\n)*?)(?:---|\.\.\.)(?:\n|\Z)")
_CODE_OR_COMMENT = re.compile(
    r"(?P<code>^ *(?P<fence>```+|~~~+).*?(?:^ *(?P=fence)|\Z)|`[^`\n]+`)|%%.*?%%", re.DOTALL | re.MULTILINE
)
_DATE_IN_NAME = re.compile(r"(?<!\d)(?P<y>(?:19|20)\d\d)([-_. ]?)(?P<m>\d\d)\2(?P<d>\d\d)|\d\d?([-.])\d\d?\5\d{4}")
_CLIPPED = "#clippings"
"""How Obsidian's Web Clipper tags the pages that it saves."""


def read(file: File, options: Options) -> Found:
    written = file.read_text(options.encoding)
    if "\0" in written:
        raise UnicodeError  # no text has NULs, but UTF-16 that is read as UTF-8 does
    properties, body = _split("\n".join(line.rstrip() for line in written.split("\n")))
    is_markdown = file.suffix != ".txt"
    if is_markdown:
        body = _CODE_OR_COMMENT.sub(lambda found: found["code"] or "", body)
    dates = [date for name in DATE_PROPERTIES for date in properties.pop(name, [])]
    title = " ".join(properties.pop("title", [])) or file.path.stem
    tags = [f"#{tag}" for listed in properties.pop("tags", []) for tag in re.findall(r"[^\s,#]+", listed)]
    stated = (f"{name}: {', '.join(values)}" for name, values in properties.items() if values)
    if not (text := "\n\n".join(filter(None, [body.strip(), "\n".join(stated), " ".join(tags)]))):
        yield left_out("", "it has no text")
        return
    # A note's title is often nowhere but in its file's name.
    is_telling = re.search(r"[^\W\d_]", title) and title.casefold() not in text.partition("\n")[0].casefold()
    yield Item(
        id=identify("note", file.path.name, text),
        text=f"{title}\n\n{text}" if is_telling else text,
        thread=f"note:{file.path.name}",
        time=_time([*dates, *_dates_in(file.path.stem)], options.date_order),
        trust=None if _CLIPPED in tags or _came_with_a_chat(file) else "user",
        editable=True,
    )


def _split(text: str) -> tuple[dict[str, list[str]], str]:
    """The properties in the front matter, and the rest. Front matter that is broken stays in the text."""
    import yaml

    if front := _FRONT_MATTER.match(text):
        with suppress(yaml.YAMLError):
            loaded = yaml.load(front["yaml"], yaml.BaseLoader) or {}  # this loader makes nothing but text
            if isinstance(loaded, dict):
                listed = {name.lower(): value if isinstance(value, list) else [value] for name, value in loaded.items()}
                if all(isinstance(value, str) for values in listed.values() for value in values):
                    return {name: list(filter(None, values)) for name, values in listed.items()}, text[front.end() :]
        dates = re.findall(r"^(?:date|created): *[\"']?([^\"'\n]+)", front["yaml"], re.IGNORECASE | re.MULTILINE)
        return {"date": dates}, text
    return {}, text


def _dates_in(name: str) -> Iterator[str]:
    for date in _DATE_IN_NAME.finditer(name):
        yield "-".join(date.group("y", "m", "d")) if date["y"] else date[0]


def _time(dates: list[str], stated: DateOrder | None) -> datetime | None:
    """The first that is a date. A template's unfilled {{date}} is not."""
    for written in dates:
        order = stated or detect_date_order([("its front matter or name", written)])
        with suppress(Unreadable):
            return read_time(written, order)
    return None


def _came_with_a_chat(file: File) -> bool:
    """A text file in the export of a chat is an attachment, which anyone may have written."""
    marks = "_chat.txt", "chat.html", "../../channels.json"
    return file.folder.lower().startswith("whatsapp") or any(map(file.near, marks))
