"""A sensor that reports the new and changed files in a folder."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wakeful.cognition.types.records import Observation
from wakeful.tools.base import ToolFailure

EXCERPT_CHARACTERS = 2000
LOG_CHARACTERS = 500
_TEXT_FILES = (".md", ".txt", ".log", ".csv", ".json")


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def name(self) -> str:
        return f"folder {self.path}"

    def poll(self) -> Iterator[Observation]:
        if not self.path.is_dir():
            raise ToolFailure("there is no such folder")
        for file in sorted(self.path.rglob("*")):
            name = file.relative_to(self.path)
            if not file.is_symlink() and file.is_file() and not any(part.startswith(".") for part in name.parts):
                status = file.stat()
                text = f"The file {name} is new or has changed.\n{_opening(file)}".strip()
                yield Observation(id=f"{name}:{status.st_mtime_ns}:{status.st_size}", text=text)


def _opening(file: Path) -> str:
    if file.suffix.lower() not in _TEXT_FILES:
        return ""
    try:
        with file.open(encoding="utf-8-sig") as opened:
            if file.suffix.lower() == ".log":  # what is new in a log is at its end
                return "".join(deque(opened, maxlen=20))[-LOG_CHARACTERS:]
            return opened.read(EXCERPT_CHARACTERS)
    except UnicodeDecodeError:
        return "(It is not UTF-8 text, so it was not read.)"
    except OSError as error:
        return f"(It could not be read: {error.strerror}.)"
