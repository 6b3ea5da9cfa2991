"""The records of a message's attachments, and the pictures that records hold."""

from base64 import b64decode, b64encode
from collections.abc import Collection, Sequence

from wakeful.cognition.types.attachments import Attachment, Picture
from wakeful.cognition.types.records import ATTACHMENT, Record
from wakeful.memory.db.schema import pictures, provenance, records
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.records import Records

_ATTACHED = "attached"


class Attachments:
    def __init__(self, scope: Scope, records: Records) -> None:
        self._scope = scope
        self._records = records

    def records_for(self, message: Record, attachments: Sequence[Attachment]) -> list[Record]:
        """Each is a record of the message's episode, so erasing the message takes it along.

        Chat UIs send a document again with every message. One that the thread has already is not stored twice.
        """
        found = []
        for number, attachment in enumerate(attachments, 1):
            own = {"id": f"{message.id}:file:{number}", "text": attachment.text, "source": ATTACHMENT}
            record = message.model_copy(
                update={**own, "speaker": f"{attachment.name} (attached)", "trust": "untrusted"}
            )
            found.append(record if attachment.picture else self._same_as(record) or record)
        return found

    def attach(self, message: Record, attachments: Sequence[Attachment], stored: Sequence[Record]) -> None:
        """Call this once the `records_for` the attachments are stored."""
        for attachment, record in zip(attachments, stored, strict=True):
            self.add_pictures(record.id, [attachment.picture] if attachment.picture else [])
        self._records.link(_ATTACHED, message.id, [record.id for record in stored])

    def _same_as(self, record: Record) -> Record | None:
        same = (records.c[name] == getattr(record, name) for name in ("thread", "source", "speaker", "text"))
        return next(iter(self._records.by_seq(*same, limit=1).values()), None)

    def of(self, messages: Sequence[Record]) -> dict[str, list[Record]]:
        """The records of each message's attachments, by the message's id."""
        found: dict[str, list[Record]] = {message.id: [] for message in messages}
        having = self._records.sources(_ATTACHED, found) if messages else {}
        for message, ids in having.items():
            found[message] = self._records.get(ids)
        return found

    def split_by_need(self, messages: Collection[str]) -> tuple[set[int], set[int]]:
        """The `seq` of these messages' attachments: those that only they have, and those shared with others."""
        scope = self._scope
        links = scope.select(provenance, provenance.c.record, provenance.c.item).where(provenance.c.kind == _ATTACHED)
        of_messages = (records.c.user == provenance.c.user) & (records.c.id == provenance.c.item)
        rows = scope.db.rows(links.join(records, of_messages))  # the links of an erased message count for nothing
        theirs = {row.record for row in rows if row.item in messages}
        shared = theirs & {row.record for row in rows if row.item not in messages}
        return theirs - shared, shared

    def add_pictures(self, record: str, held: Sequence[Picture]) -> None:
        for seq in self._records.seqs([record]).values() if held else ():
            rows = (
                {"record": seq, "position": at, "media_type": each.media_type, "data": b64decode(each.base64)}
                for at, each in enumerate(held)
            )
            self._scope.add(pictures, *rows)

    def with_pictures(self, ids: Sequence[str]) -> set[str]:
        """Those of the records that hold a picture."""
        seqs = self._records.seqs(ids) if ids else {}
        query = self._scope.select(pictures, pictures.c.record).where(
            self._scope.among(pictures.c.record, seqs.values())
        )
        having = set(self._scope.db.values(query))
        return {id_ for id_, seq in seqs.items() if seq in having}

    def pictures(self, ids: Sequence[str]) -> list[Picture]:
        """The pictures that these records hold."""
        if not ids:
            return []
        seqs = self._records.seqs(ids).values()
        query = self._scope.select(pictures).where(self._scope.among(pictures.c.record, seqs))
        rows = self._scope.db.rows(query.order_by(pictures.c.record, pictures.c.position))
        return [Picture(media_type=row.media_type, base64=b64encode(row.data).decode()) for row in rows]
