"""Prints the report of `wakeful import`, with the failures first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from wakeful.app.cli.terminal import note, print_table, say

if TYPE_CHECKING:
    from wakeful.memory.importers.report import ImportedFile, ImportReport

MAX_LINES = 15
MAX_PLACES = 3


def print_report(report: "ImportReport") -> None:
    _print_skips("Could not be read:", report, faulty=True, style="yellow")
    if read := [file for file in report.files if file.format]:
        print_table(["file", "format", "added", "already there", "erased before", "skipped"], _file_rows(read))
    _print_skips("Left out:", report, faulty=False, style="dim")
    doubts = _grouped((file.path, f"{warning}.") for file in report.files for warning in file.warnings)
    for warning in _cut(doubts, MAX_LINES) + report.warnings:
        note(warning, "yellow")
    erased = f" Erased before: {report.erased_before:,}." if report.erased_before else ""
    failures = sum(skip.faulty for file in report.files for skip in file.skipped)
    skipped = f"Skipped: {report.skipped:,}." + f" Of those, {failures:,} could not be read." * bool(failures)
    added = f"{'Would add' if report.dry_run else 'Added'}: {report.added:,}."
    say(f"{added} Already there: {report.already_there:,}.{erased} {skipped}", "bold")
    if report.id:
        say(f"To undo it: wakeful import --undo {report.id}")


def _print_skips(title: str, report: "ImportReport", *, faulty: bool, style: str) -> None:
    """Print what was skipped. A long list is cut, but never the reasons that whole files failed for."""
    skips = [(file.path, skip) for file in report.files for skip in file.skipped if skip.faulty == faulty]
    files = _grouped((path, skip.reason) for path, skip in skips if not skip.place)
    parts = _grouped((f"{path}, {skip.place}", skip.reason) for path, skip in skips if skip.place)
    if skips:
        say("\n  ".join([title, *_cut(files + parts, MAX_LINES + len(files) * faulty)]), style)


def _grouped(remarks: Iterable[tuple[str, str]]) -> list[str]:
    """A line for each reason, with the first few places where it applied."""
    places = defaultdict(list)
    for place, reason in remarks:
        places[reason].append(place)
    lines = []
    for reason, found in places.items():
        more = f" and {len(found) - MAX_PLACES:,} more" if len(found) > MAX_PLACES else ""
        lines.append(f"{'; '.join(found[:MAX_PLACES])}{more}: {reason}")
    return lines


def _cut(lines: list[str], most: int) -> list[str]:
    return lines[:most] + [f"and {len(lines) - most:,} more reasons, which --json lists"] * (len(lines) > most)


def _file_rows(files: list["ImportedFile"]) -> Iterator[list[object]]:
    """A row for each file, or for each format if there are many files."""
    groups = defaultdict(list)
    for number, file in enumerate(files):
        groups[file.format if len(files) > MAX_LINES else number].append(file)
    for group in groups.values():
        counts = ((file.added, file.already_there, file.erased_before, len(file.skipped)) for file in group)
        name = group[0].path if len(group) == 1 else f"{len(group):,} files"
        yield [name, group[0].format, *(f"{sum(column):,}" for column in zip(*counts, strict=True))]
