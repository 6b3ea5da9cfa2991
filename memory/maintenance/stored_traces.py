"""Reads traces in bulk, where one that is damaged must not stop the rest."""

import zlib

from wakeful.cognition.types.trace import Trace
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope
from wakeful.memory.entity_graph.associations import Associations, AssociationSettings
from wakeful.memory.recall.keywords import Listings
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.traces import TracePacker, skim_trace


class StoredTraces(TracePacker):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope, Records(scope, Listings(scope, Associations(scope, AssociationSettings()))))

    def read(self, packed: bytes) -> Trace | None:
        """None if it is damaged, or refers to a record or block that is gone."""
        try:
            return self.unpack(packed)
        except (zlib.error, KeyError, ValueError):
            return None

    def quoted(self, packed: bytes) -> list[str]:
        """The ids of the records that a trace holds by reference."""
        seqs, _ = skim_trace(packed)
        return sorted(self._scope.db.values(self._scope.select(records, records.c.id).where(records.c.seq.in_(seqs))))
