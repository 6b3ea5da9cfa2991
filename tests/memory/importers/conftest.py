from dataclasses import dataclass

import pytest

from support.exports import write
from wakeful import ImportReport, Record


@dataclass
class Brought:
    report: ImportReport
    records: list[Record]

    @property
    def texts(self):
        return [record.text for record in self.records]

    @property
    def said(self):
        return [(record.speaker, record.text, record.trust) for record in self.records]

    @property
    def times(self):
        return [f"{record.time:%Y-%m-%d %H:%M}" for record in self.records]

    @property
    def warnings(self):
        every = [*(warning for file in self.report.files for warning in file.warnings), *self.report.warnings]
        return "\n".join(warning for warning in every if "no embedder" not in warning)

    @property
    def reasons(self):
        return "\n".join(skip.reason for file in self.report.files for skip in file.skipped)

    @property
    def skips(self):
        return {skip.place or file.path: skip.reason for file in self.report.files for skip in file.skipped}


@pytest.fixture
def mind(open_mind):
    return open_mind(embedder="none")


@pytest.fixture
def stored(mind):
    """Every record in the order of storing, with those that recall leaves out."""
    return lambda: [record for _, record in sorted(mind.runtime.stores(mind.user).records.by_seq().items())]


@pytest.fixture
def bring(mind, stored):
    """Imports a path, after writing the content to it if there is any."""

    def bring_(path, content=None, **options):
        report = mind.imports.add(path if content is None else write(path, content), **options)
        return Brought(report, stored())

    return bring_
