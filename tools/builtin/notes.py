"""Notes: Markdown files in the mind's own folder, which the user can open too."""

import re
from pathlib import Path

from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import MAX_TEXT_BYTES
from wakeful.memory.folders import NOTES, users_folder
from wakeful.tools.base import Situation, Tool, ToolFailure, builtin
from wakeful.tools.settings import NoteSettings

_NAME = re.compile(r"\w[\w .,'()-]{0,79}")


class Reading(Frozen):
    name: str = ""


class Writing(Frozen):
    name: str
    text: str
    append: bool = False


def note_tools(settings: NoteSettings, home: Path) -> list[Tool]:
    def folder(situation: Situation) -> Path:
        return users_folder(home / NOTES, situation.stores.scope.user)

    @builtin(Reading, internal=False, read_only=True)
    def read_note(arguments: Reading, situation: Situation) -> ToolResult:
        """Read a note, or list them."""
        path = _path(folder(situation), arguments.name) if arguments.name else None
        if path is None or not path.is_file():
            files = sorted(folder(situation).glob("*.md"))
            listing = f"Notes: {', '.join(file.stem for file in files) or 'none'}"
            text = f"There is no such note. {listing}" if path else listing
        else:
            files, text = [path], _read(path)
        tainted = any(situation.stores.state.is_marked(_mark(file)) for file in files)
        return ToolResult(text=text, trust="untrusted" if tainted else "agent")

    @builtin(Writing, internal=False)
    def write_note(arguments: Writing, situation: Situation) -> ToolResult:
        """Write a note."""
        path, state = _path(folder(situation), arguments.name), situation.stores.state
        earlier = _read(path) if arguments.append and path.is_file() else ""
        text = f"{earlier}\n{arguments.text}" if earlier and not earlier.endswith("\n") else earlier + arguments.text
        if len(text.encode()) > MAX_TEXT_BYTES:
            raise ToolFailure("A note may hold 1 MB at most.")
        # The mark is set before the write and cleared after it, so a crash leaves no untrusted text unmarked.
        if situation.tainted:
            state.mark(_mark(path), True)
        draft = path.with_suffix(".new")
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
        if not (situation.tainted or earlier):
            state.mark(_mark(path), False)
        return ToolResult(text="Saved.")

    return [read_note, write_note] if settings.enabled else []


def _path(folder: Path, name: str) -> Path:
    name = name.strip().removesuffix(".md")
    if not _NAME.fullmatch(name):
        raise ToolFailure("A note's name is up to 80 letters, digits, spaces and dashes, with no folder.")
    if (path := folder / f"{name}.md").is_symlink():
        raise ToolFailure("That note is a link to another place, so it is left alone.")
    return path


def _read(path: Path) -> str:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise ToolFailure("That note is over 1 MB.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ToolFailure(f"{path.name} is not UTF-8 text. The user can save it as UTF-8.") from error


def _mark(path: Path) -> str:
    return f"untrusted-note:{path.stem.casefold()}"
