"""The store of calendar events. An event's words are a record, and a row here says when it takes place."""

from collections.abc import Callable, Collection, Sequence

from wakeful.cognition.types.appointments import Appointment, Occurrence, Slot
from wakeful.cognition.types.records import Record
from wakeful.memory.db.schema import appointments
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.records import Records


class Appointments:
    def __init__(self, scope: Scope, records: Records) -> None:
        self._scope = scope
        self._records = records

    def replace(self, calendar: str, found: Sequence[Appointment]) -> None:
        """Make these the calendar's events. The records of its others stay, as superseded. Erased ones stay out."""
        scope = self._scope
        arrivals = [
            Record(id=each.id, text=each.text, thread=each.id, time=each.start, source=calendar, trust="untrusted")
            for each in found
        ]
        with scope.db.transaction():
            self._records.add(self._records.unerased(arrivals))
            seqs = self._records.seqs(each.id for each in found)
            stored = scope.select(appointments, *appointments.c["record", "times"])
            before = dict(scope.db.rows(stored.where(appointments.c.calendar == calendar)))
            current = {seqs[each.id]: [*map(str, each.slots)] for each in found if each.id in seqs}
            changed = [(seq, current.get(seq)) for seq in {*before, *current} if before.get(seq) != current.get(seq)]
            scope.put(appointments, *({"record": seq, "calendar": calendar, "times": times} for seq, times in changed))

    def occurrences(self, calendars: Collection[str], is_wanted: Callable[[Slot], bool]) -> list[Occurrence]:
        """Earliest first. An event that is in two of the calendars comes once."""
        scope = self._scope
        rows = scope.db.rows(scope.select(appointments).where(appointments.c.calendar.in_(calendars)))
        slots = {(row.record, slot) for row in rows for slot in map(Slot.parse, row.times or ()) if is_wanted(slot)}
        found = self._records.at([*{seq for seq, _ in slots}])
        listed = (
            Occurrence(found[seq].id, found[seq].text.partition("\n")[0], slot) for seq, slot in slots if seq in found
        )
        return sorted(listed, key=lambda each: (each.slot.instants(scope.zone), each.title))
