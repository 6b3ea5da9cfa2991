"""`mind.imports`: run, list and undo imports."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import ValidationError

from wakeful.cognition.types.erasure import Receipt
from wakeful.cognition.types.errors import InvalidInput, explain
from wakeful.cognition.types.limits import storable
from wakeful.cognition.types.trust import Trust
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.erasure.erasure import Erasure
from wakeful.memory.importers.advice import Adviser, Wording
from wakeful.memory.importers.items import FileWarning, Skipped
from wakeful.memory.importers.options import DateOrder, Options
from wakeful.memory.importers.paths import FileWalker, SkippedFile
from wakeful.memory.importers.reader import FileReader
from wakeful.memory.importers.report import Import, ImportedFile, ImportProgress, ImportReport, Skip
from wakeful.memory.importers.trust import TrustResolver
from wakeful.memory.importers.versions import IMPORT_SOURCE
from wakeful.memory.importers.writer import RecordWriter, Tally
from wakeful.memory.maintenance.files import absolute
from wakeful.memory.recall.embedders import EmbedderUnavailable
from wakeful.memory.recall.vectors import PAGE, Vectors
from wakeful.memory.stores.import_log import ImportLog
from wakeful.memory.stores.records import WRITE_RECORDS, Records

Listener = Callable[[ImportProgress], object]


class Imports:
    """Exports, mail, notes, documents and tables as records. No method calls a language model."""

    def __init__(self, scope: Scope, records: Records, vectors: Vectors, erasure: Erasure, home: Path) -> None:
        self._scope = scope
        self._records = records
        self._vectors = vectors
        self._erasure = erasure
        self._home = home
        self._log = ImportLog(scope)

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
        wording: Wording = "python",
    ) -> ImportReport:
        """Import files, folders and ZIPs. What cannot be read is reported, and does not stop the rest.

        `me` gives the names and mail addresses that the user writes under. What is stored already is left as it is,
        so after an interruption the same call goes on where it stopped, under the same id. `wording` is how the
        report's advice names an option: for Python, the command line, the HTTP API or the console.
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
                wording=wording,
                user=self._scope.user,
                zone=self._scope.zone,
            )
        except ValidationError as error:
            raise InvalidInput(f"{explain(error)}.") from error
        reader, given, tell = FileReader(options), _accept(paths), progress or (lambda _: None)
        if not dry_run:
            self._erasure.finish_removals()
        names = sorted(storable(str(path)) for path in given)
        id_ = next((row.id for row in self._log.all() if row.paths == names and not row.finished), None) or new_id()
        writer, resolver = (
            RecordWriter(self._scope, self._records, None if dry_run else id_, names),
            TrustResolver(options),
        )

        tallies = _read(FileWalker(given, self._home), reader, resolver, writer, tell)
        embedding = [] if dry_run else self._embed(tell)
        if not dry_run:
            self._log.remove_if_repeat(id_)
        is_listed = not dry_run and self._log.finish(id_)
        adviser = Adviser(options.wording, is_stored=is_listed or any(tally.already_there for tally in tallies))
        files = sorted((_reported(tally, adviser) for tally in tallies), key=_failures_first)
        doubts = [f"{adviser.on_warning(each.text, each.advice)}." for each in resolver.warnings()]
        return ImportReport(
            id=id_ if is_listed else None,
            dry_run=dry_run,
            added=sum(file.added for file in files),
            already_there=sum(file.already_there for file in files),
            erased_before=sum(file.erased_before for file in files),
            skipped=sum(len(file.skipped) for file in files),
            files=files,
            warnings=doubts + writer.warnings() + embedding,
        )

    def undo(self, id_: str, /, *, dry_run: bool = False) -> Receipt:
        """Remove the records that only this import has, and all derived from them. They can be imported again."""
        return self._erasure.undo_import(id_, dry_run=dry_run)

    def _embed(self, tell: Listener) -> list[str]:
        """Embed all that waits, and return a warning if that cannot be done."""
        vectors = self._vectors
        try:
            space = vectors.space()
            if total := vectors.waiting(space):
                for done in range(0, total, PAGE):
                    tell(ImportProgress(stage="embedding", done=done, total=total))
                    vectors.catch_up(space, PAGE)
                vectors.index.fill(space)
                tell(ImportProgress(stage="embedding", done=total, total=total))
        except EmbedderUnavailable as error:
            return [f"Recall runs on keywords only: {error}."]
        return []

    def list(self) -> list[Import]:
        """The imports that have not been undone, oldest first."""
        own, shared = self._log.counts()
        return [
            self._scope.typed(Import, row, records=own.get(row.id, 0), shared=shared.get(row.id, 0))
            for row in self._log.all()
        ]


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
) -> list[Tally]:
    tallies = []
    for file in walk:
        tallies.append(tally := Tally(str(file.path)))
        if isinstance(file, SkippedFile):
            tally.skipped.append(file.skip)
            continue
        tally.format, reading = reader.read(file)
        for number, found in enumerate(reading):
            if number % WRITE_RECORDS == 0:
                tell(ImportProgress(stage="storing", done=walk.done, total=walk.total))
            if isinstance(found, Skipped):
                tally.skipped.append(found)
            elif isinstance(found, FileWarning):
                tally.warnings.append(found)
            else:
                writer.take(found, resolver.trust(found), f"{IMPORT_SOURCE}{file.path}", file.modified, tally)
    writer.flush()
    tell(ImportProgress(stage="storing", done=walk.total, total=walk.total))
    return tallies


def _reported(tally: Tally, adviser: Adviser) -> ImportedFile:
    skipped = [
        Skip(place=each.place, reason=adviser.on_skip(each.reason, each.advice), faulty=each.faulty)
        for each in sorted(tally.skipped, key=lambda each: not each.faulty)
    ]
    warnings = [storable(adviser.on_warning(each.text, each.advice)) for each in dict.fromkeys(tally.warnings)]
    return ImportedFile(**vars(tally) | {"skipped": skipped, "warnings": warnings})


def _failures_first(file: ImportedFile) -> tuple[bool, bool]:
    has_failed = any(skip.faulty for skip in file.skipped)
    return not has_failed, has_failed and bool(file.added + file.already_there + file.erased_before)
