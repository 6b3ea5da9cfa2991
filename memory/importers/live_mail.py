"""Stores the mail that a mailbox sensor fetches, as the mail importer would store it from a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from email.parser import BytesHeaderParser

from wakeful.cognition.types.records import EVENT
from wakeful.memory.db.digests import digest
from wakeful.memory.db.scope import Scope
from wakeful.memory.importers.formats.mail import Reader
from wakeful.memory.importers.items import Item, Skipped, guarded
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.reader import FileReader
from wakeful.memory.importers.versions import IMPORT_SOURCE
from wakeful.memory.importers.writer import RecordWriter, Tally
from wakeful.memory.stores.events import Events
from wakeful.memory.stores.import_log import ImportLog
from wakeful.memory.stores.records import Records

MAX_BYTES = 10_000_000
"""How much of one mail is read. The rest is nearly always attachments."""


@dataclass(frozen=True)
class Fetched:
    uid: int
    source: bytes
    """Longer than `MAX_BYTES` if it is only the start."""
    delivered: str


@dataclass(frozen=True)
class Mail:
    items: list[Item]
    """The sender's own words, and then what they forward or attach."""
    is_event: bool
    problems: list[str]


class MailWriter:
    """All of it is untrusted, since anyone can write any sender. It is listed as one import, named as the sensor."""

    def __init__(self, scope: Scope, records: Records, events: Events, name: str) -> None:
        self._scope = scope
        self._records = records
        self._events = events
        self._name = name

    def read(self, fetched: Fetched, *, is_new: bool) -> Mail:
        place, source = f"message {fetched.uid}", fetched.source[:MAX_BYTES].replace(b"\r\n", b"\n")
        options = Options(zone=self._scope.zone)
        reader = Reader(FileReader(options).read_attached)
        found = list(guarded(place, reader.read_message(fetched.delivered, source, place, options)))
        items = [each for each in found if isinstance(each, Item)]
        problems = [f"{each.place}: {each.reason}" for each in found if isinstance(each, Skipped) and each.faulty]
        if len(fetched.source) > MAX_BYTES:
            subject = "".join(f" ({item.text.splitlines()[0]})" for item in items[:1])
            problems.append(f"{place}{subject}: only its first {MAX_BYTES // 10**6} MB were read")
        return Mail(items, is_new and not _is_bulk(source), problems)

    def write(self, mails: Sequence[Mail]) -> None:
        """Mail that is stored already, or was erased, is skipped, and raises no event."""
        id_ = digest(self._name, 8)
        writer, tally = RecordWriter(self._scope, self._records, id_, [self._name]), Tally(self._name)
        events = {item.id for mail in mails if mail.is_event for item in mail.items[:1]}
        with self._scope.db.transaction():
            known = self._records.seqs(events)
            for mail in mails:
                source = (EVENT if mail.is_event else IMPORT_SOURCE) + self._name
                for item in mail.items:
                    writer.take(item, "untrusted", source, self._scope.now(), tally)
            writer.flush()
            ImportLog(self._scope).finish(id_)
            self._events.queue(events - known.keys())


def _is_bulk(source: bytes) -> bool:
    """Whether it is a newsletter or a mailing list's, which is not worth a model call."""
    headers = BytesHeaderParser().parsebytes(source[:100_000])
    precedence = str(headers.get("Precedence", "")).strip().lower()
    return "List-Unsubscribe" in headers or precedence in ("bulk", "list", "junk")
