"""The queue of sensor events that wait for attention, and the ids of the items that each sensor has reported."""

from collections.abc import Iterable, Sequence

from sqlalchemy import func

from wakeful.cognition.types.records import EVENT, Observation, Record
from wakeful.memory.db.digests import digest
from wakeful.memory.db.schema import events, seen
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.timers import TimerBook


class Events:
    def __init__(self, scope: Scope, records: Records, timers: TimerBook) -> None:
        self._scope = scope
        self._records = records
        self._timers = timers

    def add(self, source: str, observations: Iterable[Observation]) -> int:
        """Store as records the observations that this source has not made before, and count them."""
        scope, added = self._scope, 0
        for observed in self._unseen(source, list(observations)):
            record = Record(
                id=new_id(),
                text=observed.text,
                speaker=f"{source} (event)",
                time=scope.now(),
                source=EVENT + source,
                trust=observed.trust,
            )
            with scope.db.transaction():
                if observed.id and not scope.add(seen, {"sensor": source, "item": _item(observed.id)}):
                    continue
                self._records.add([record])
                scope.add(events, {"record": self._records.seqs([record.id])[record.id], "urgency": observed.urgency})
                if record.trust != "untrusted":  # outside text cannot silence an alarm
                    self._timers.hear(record.text)
                added += 1
        return added

    def queue(self, ids: Iterable[str]) -> None:
        """Make events of records that are stored already."""
        self._scope.add(events, *({"record": seq, "urgency": 0} for seq in self._records.seqs(ids).values()))

    def waiting(self, limit: int, urgency: float = 0) -> list[tuple[Record, float]]:
        """The most urgent, and then newest, of the events that have had no attention."""
        query = self._scope.select(events).where(events.c.urgency >= urgency)
        rows = self._scope.db.rows(query.order_by(events.c.urgency.desc(), events.c.record.desc()).limit(limit))
        found = self._records.at([row.record for row in rows])
        return [(found[row.record], row.urgency) for row in rows]

    def count(self) -> int:
        return int(self._scope.db.value(self._scope.select(events, func.count())))

    def dismiss(self, ids: Iterable[str]) -> None:
        if seqs := list(self._records.seqs(ids).values()):
            self._scope.db.write(self._scope.delete(events).where(events.c.record.in_(seqs)))

    def dismiss_before(self, record: str) -> None:
        """Take the events that are older than a record off the queue. Their records stay."""
        self._scope.db.write(self._scope.delete(events).where(events.c.record < self._records.seqs([record])[record]))

    def _unseen(self, source: str, observations: Sequence[Observation]) -> list[Observation]:
        query = self._scope.select(seen, seen.c.item).where(seen.c.sensor == source)
        known = set(self._scope.db.values(query)) if any(each.id for each in observations) else set()
        return [each for each in observations if not each.id or _item(each.id) not in known]


def _item(id_: str) -> str:
    return digest(id_, 10)
