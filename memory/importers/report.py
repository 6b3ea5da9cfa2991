"""An import's progress updates, its report, and its entry in the list of imports."""

from datetime import datetime
from typing import Literal

from wakeful.cognition.types.frozen import Frozen


class Skip(Frozen):
    """Something that was not stored."""

    place: str
    """Where in its file, such as "row 12". Empty if it is the file itself."""
    reason: str
    faulty: bool
    """It could not be read. Otherwise it was left out on purpose, as a model's hidden reasoning is."""


class ImportedFile(Frozen):
    path: str
    """From the name of the file, folder or ZIP that was given."""
    format: str | None
    added: int
    already_there: int
    erased_before: int
    skipped: list[Skip]
    """Those that could not be read come first."""
    warnings: list[str]


class ImportReport(Frozen):
    """What an import did, or in a dry run would do. The counts are the sums over `files`."""

    id: str | None
    """What `undo` takes. None if there is nothing to undo."""
    dry_run: bool
    added: int
    already_there: int
    erased_before: int
    skipped: int
    files: list[ImportedFile]
    """Those that could not be read come first, then those that were read in part."""
    warnings: list[str]
    """Those that concern no one file."""


class ImportProgress(Frozen):
    """`storing` counts bytes on disk, and `embedding`, which follows it, counts records."""

    stage: Literal["storing", "embedding"]
    done: int
    total: int


class Import(Frozen):
    """An import that can be undone."""

    id: str
    paths: list[str]
    time: datetime
    records: int
    shared: int = 0
    """How many more records it has, which another import brought. They stay until both are undone."""
    finished: bool
    """False while it runs, or if it was interrupted. Importing the same paths continues it."""
