"""Notes in Markdown or plain text, such as an Obsidian vault."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from wakeful.cognition.language.authorship import authors, seems_to_be
from wakeful.cognition.language.columns import DATE_PROPERTIES
from wakeful.memory.importers.advice import Advice
from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import FileWarning, Found, Item, Unreadable, identify, left_out
from wakeful.memory.importers.options import DateOrder, Options
from wakeful.memory.importers.times import detect_date_order, read_time, with_full_year
from wakeful.memory.importers.trust import name_key, own_names

_FRONT_MATTER = re.compile(r"\A\s*---\n(?P<yaml>(?:.*\n){0,1000}?)(?:---|\.\.\.)(?:\n|\Z)")
_CODE_OR_COMMENT = re.compile(
    r"(?P<code>^ *(?P<fence>```+|~~~+).*?(?:^ *(?P=fence)|\Z)|`[^`\n]+`)|%%(?:(?!^ *```|^ *~~~).)*?%%",
    re.DOTALL | re.MULTILINE,
)
_DATE_IN_NAME = re.compile(r"(?<!\d)(?P<y>(?:19|20)\d\d)([-_. ]?)(?P<m>\d\d)\2(?P<d>\d\d)|\d\d?([-.])\d\d?\5\d{4}")
_EXPORT_MARKS = ("_chat.txt", "chat.html", "../chat.html", "../../channels.json")
_TELEGRAM_MARKS = ("../result.json", "../../../result.json", "../messages.html")


def read(file: File, options: Options) -> Found:
    written = file.read_text(options.encoding)
    if "\0" in written:
        raise UnicodeError  # no text has NULs, but UTF-16 that is read as UTF-8 does
    written = "\n".join(line.rstrip() for line in written.split("\n"))
    properties, whole = _split(written)
    body = whole if file.suffix == ".txt" else _CODE_OR_COMMENT.sub(lambda found: found["code"] or "", whole)
    if body != whole:
        yield left_out("", "what stands between %% marks is a comment, which is not read")
    dates = [(name, date) for name in DATE_PROPERTIES for date in properties.pop(name, [])]
    title = " ".join(properties.pop("title", [])) or file.path.stem
    tags = [f"#{tag}" for listed in properties.pop("tags", []) for tag in re.findall(r"[^\s,#]+", listed)]
    stated = (f"{name}: {', '.join(values)}" for name, values in properties.items() if values)
    if not (text := "\n\n".join(filter(None, [body.strip(), "\n".join(stated), " ".join(tags)]))):
        yield left_out("", "it has no text")
        return
    # A note's title is often nowhere but in its file's name.
    is_telling = re.search(r"[^\W\d_]", title) and title.casefold() not in text.partition("\n")[0].casefold()
    time, dated_by = _time([*(date for _, date in dates), *_dates_in(file.path.stem)], options.date_order)
    other_dates = [
        f"{name}: {date}" for name, date in dates if date != dated_by and date not in text and "{{" not in date
    ]
    doubt = _why_not_own(file, written, options)
    if doubt and not options.trust:
        advice = Advice("trust", ("user",), alone=True)
        yield FileWarning(f"it counts as untrusted, as {doubt}. If all of it is your own", advice)
    yield Item(
        id=identify("note", file.path.name, text),
        text="\n\n".join(filter(None, [title if is_telling else "", text, "\n".join(other_dates)])),
        thread=f"note:{file.path.name}",
        time=time,
        aliases=() if doubt else tuple(authors(_front_and_body(written)[0])),
        trust=None if doubt else "user",
        versioned_by="file",
    )


def _why_not_own(file: File, written: str, options: Options) -> str | None:
    is_telegrams = file.folder == "files" and any(map(file.near, _TELEGRAM_MARKS))
    if is_telegrams or file.folder.lower().startswith("whatsapp") or any(map(file.near, _EXPORT_MARKS)):
        return "it came with the export of a chat"
    front, body = _front_and_body(written)
    if kind := seems_to_be([file.folder, *file.path.parent.parts], file.path.stem, front, body):
        return f"it looks like {kind}"
    if (named := authors(front)) and own_names(options).isdisjoint(map(name_key, named)):
        return f"its author is {named[0][:60]}"
    return None


def _front_and_body(text: str) -> tuple[str, str]:
    front = _FRONT_MATTER.match(text)
    return (front["yaml"], text[front.end() :]) if front else ("", text)


def _split(text: str) -> tuple[dict[str, list[str]], str]:
    """The properties in the front matter, and the rest. Front matter that is broken stays in the text."""
    import yaml

    if front := _FRONT_MATTER.match(text):
        with suppress(yaml.YAMLError, RecursionError):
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


def _time(dates: list[str], stated: DateOrder | None) -> tuple[datetime | None, str | None]:
    """The first that is a date, and how it is written. A template's unfilled {{date}} is not."""
    for written in dates:
        order = stated or detect_date_order([("its front matter or name", written)])
        with suppress(Unreadable):
            return read_time(with_full_year(written), order), written
    return None, None
