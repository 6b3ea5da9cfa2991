"""`mind.imports`: run, list and undo imports."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from pydantic import ValidationError
from sqlalchemy import func

from wakeful.cognition.types.erasure import Receipt
from wakeful.cognition.types.errors import InvalidInput, explain
from wakeful.cognition.types.limits import storable
from wakeful.cognition.types.trust import Trust
from wakeful.memory.db.schema import imports, records
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.erasure.erasure import Erasure
from wakeful.memory.importers.items import FileWarning
from wakeful.memory.importers.options import DateOrder, Options
from wakeful.memory.importers.paths import FileWalker, SkippedFile
from wakeful.memory.importers.reader import FileReader
from wakeful.memory.importers.report import Import, ImportedFile, ImportProgress, ImportReport, Skip
from wakeful.memory.importers.trust import TrustResolver
from wakeful.memory.importers.writer import SOURCE, RecordWriter, Tally
from wakeful.memory.maintenance.files import absolute
from wakeful.memory.recall.embedders import EmbedderUnavailable
from wakeful.memory.recall.vectors import PAGE, Vectors
from wakeful.memory.stores.records import Records

Listener = Callable[[ImportProgress], object]
ITEMS_BETWEEN_UPDATES = 500


class Imports:
    """Exports, mail, notes, documents and tables as records. No method calls a language model."""

    def __init__(self, scope: Scope, records: Records, vectors: Vectors, erasure: Erasure, home: Path) -> None:
        self._scope = scope
        self._records = records
        self._vectors = vectors
        self._erasure = erasure
        self._home = home

    def add(
        self,
        *paths: str | os.PathLike[str],
        me: str | Sequence[str] = (),
        trust: Trust | None = None,
        dry_run: bool = False,
        progress: Listener | None = None,
        format: str | None = None,  # noqa: A002 - named as the command's option is
        encoding: str = "utf-8",
        date_order: DateOrder | None = None,
        text_column: str | None = None,
        speaker_column: str | None = None,
        time_column: str | None = None,
        thread_column: str | None = None,
        direct_messages: bool = False,
    ) -> ImportReport:
        """Import files, folders and ZIPs. What cannot be read is reported, and does not stop the rest.

        `me` gives the names and mail addresses that the user writes under. What is stored already is left as it is,
        so after an interruption the same call goes on where it stopped, under the same id.
        """
        try:
            options = Options(
                me=me,
                trust=trust,
                format=format,
                encoding=encoding,
                date_order=date_order,
                text_column=text_column,
                speaker_column=speaker_column,
                time_column=time_column,
                thread_column=thread_column,
                direct_messages=direct_messages,
            )
        except ValidationError as error:
            raise InvalidInput(f"{explain(error)}.") from error
        reader, given, tell = FileReader(options), _accept(paths), progress or (lambda _: None)
        names = sorted(storable(str(path)) for path in given)
        id_ = self._interrupted(names) or new_id()
        begin = None if dry_run else partial(self._begin, id_, names)
        writer = RecordWriter(self._scope, self._records, begin)
        resolver = TrustResolver(options, self._scope.user)

        files = _read(FileWalker(given, self._home), reader, resolver, writer, tell)
        warnings = resolver.warnings() + writer.warnings() + ([] if dry_run else self._embed(tell))
        return ImportReport(
            id=id_ if not dry_run and self._finish(id_) else None,
            dry_run=dry_run,
            added=sum(file.added for file in files),
            already_there=sum(file.already_there for file in files),
            erased_before=sum(file.erased_before for file in files),
            skipped=sum(len(file.skipped) for file in files),
            files=files,
            warnings=warnings,
        )

    def undo(self, id_: str, /) -> Receipt:
        """Remove an import's records and all that rests on them. Unlike an erasure, it lets them be imported again."""
        return self._erasure.of_import(id_, dry_run=False, tombstones=False)

    def _interrupted(self, paths: list[str]) -> str | None:
        unfinished = self._scope.db.rows(self._scope.select(imports).where(~imports.c.finished))
        return next((row.id for row in unfinished if row.paths == paths), None)

    def _begin(self, id_: str, paths: list[str]) -> str:
        self._scope.add(imports, {"id": id_, "paths": paths, "time": self._scope.now(), "finished": False})
        return id_

    def _finish(self, id_: str) -> bool:
        """Whether there was an import to finish: one that has stored nothing leaves no trace."""
        return bool(self._scope.db.write(self._scope.update(imports).where(imports.c.id == id_).values(finished=True)))

    def _embed(self, tell: Listener) -> list[str]:
        """Embed all that waits, and return a warning if that cannot be done."""
        vectors = self._vectors
        try:
            space = vectors.space()
            if total := vectors.waiting(space):
                for done in range(0, total, PAGE):
                    tell(ImportProgress(stage="embedding", done=done, total=total))
                    vectors.catch_up(space, PAGE)
                _, probe = vectors.embedding.loaded()
                vectors.nearest(space, probe, [], 1)  # a search fills the index, which the next question would wait for
                tell(ImportProgress(stage="embedding", done=total, total=total))
        except EmbedderUnavailable as error:
            return [f"Recall runs on keywords only: {error}."]
        return []

    def list(self) -> list[Import]:
        """The imports that have not been undone, oldest first."""
        scope = self._scope
        counting = scope.select(records, records.c.batch, func.count()).group_by(records.c.batch)
        counts = dict(scope.db.rows(counting))
        rows = scope.db.rows(scope.select(imports).order_by(imports.c.time))
        return [scope.typed(Import, row, records=counts.get(row.id, 0)) for row in rows]


def _accept(paths: Sequence[str | os.PathLike[str]]) -> list[Path]:
    if not paths or not all(isinstance(path, str | os.PathLike) and str(path) for path in paths):
        raise InvalidInput("Name one or more files, folders or ZIPs to import, each as an argument of its own.")
    # Not resolved, because the name of a link may be what tells its format.
    found = list(dict.fromkeys(Path(os.path.normpath(absolute(path))) for path in paths))
    if not any(map(os.path.lexists, found)):
        raise InvalidInput(f"There is no file or folder {storable(str(paths[0]))}.")
    return found


def _read(
    walk: FileWalker, reader: FileReader, resolver: TrustResolver, writer: RecordWriter, tell: Listener
) -> list[ImportedFile]:
    tallies = []
    for file in walk:
        tallies.append(tally := Tally(str(file.path)))
        if isinstance(file, SkippedFile):
            tally.skipped.append(file.skip)
            continue
        tally.format, reading = reader.read(file)
        for number, found in enumerate(reading):
            if number % ITEMS_BETWEEN_UPDATES == 0:
                tell(ImportProgress(stage="storing", done=walk.done, total=walk.total))
            if isinstance(found, Skip):
                tally.skipped.append(found)
            elif isinstance(found, FileWarning):
                tally.warnings.append(storable(found.text))
            else:
                writer.take(found, resolver.trust(found), f"{SOURCE}{file.path}", file.modified, tally)
    writer.flush()
    tell(ImportProgress(stage="storing", done=walk.total, total=walk.total))
    return [ImportedFile(**vars(tally)) for tally in tallies]
