"""Writes what an erasure has planned, in transactions that are each short enough for other users to wait out."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import func

from wakeful.cognition.types.erasure import EVERYTHING
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.records import Record
from wakeful.memory.columns import metadata
from wakeful.memory.db import schema
from wakeful.memory.db.schema import episodes, records, state
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.db.search_schema import chunks, corpora, listings, mentions, spaces, speakers, terms, uses
from wakeful.memory.entity_graph.aliases import Aliases
from wakeful.memory.entity_graph.associations import Associations
from wakeful.memory.erasure.links import drop_unbacked_links
from wakeful.memory.erasure.scrub import REMOVAL_PENDING, mark_scrub_pending
from wakeful.memory.erasure.sweep import Sweep
from wakeful.memory.recall.listings import Listings, Reading
from wakeful.memory.recall.vectors import Vectors
from wakeful.memory.stores.pairings import skip_notices_so_far
from wakeful.memory.stores.records import tombstone, write_batches


class PendingRemoval(Frozen):
    """The records that an erasure has yet to delete. All that was derived from them is gone already."""

    ids: list[str]
    tombstones: bool
    after_episode: int
    """The last episode that it has dealt with."""


@dataclass(frozen=True)
class Remover:
    scope: Scope
    listings: Listings
    associations: Associations
    aliases: Aliases
    vectors: Vectors

    def carry_out(self, sweep: Sweep, *, tombstones: bool, resuming: str | None = None) -> None:
        """Call this inside `long_change`. After the first transaction, an interrupted erasure is resumed later."""
        scope, name = self.scope, resuming or REMOVAL_PENDING + new_id()
        going = {seq: record for seq, record in sweep.records.items() if seq not in sweep.trimmed}
        rests = {seq: sweep.records[seq].model_copy(update={"text": cut.rest}) for seq, cut in sweep.trimmed.items()}
        places = self.listings.places(rests)
        listed = {seq: rests[seq] for seq in places}
        readings, embedded = {seq: Reading.of(rest) for seq, rest in listed.items()}, self.vectors.embed(listed)
        last = scope.db.value(scope.select(episodes, func.max(episodes.c.seq))) or 0
        ids = [record.id for record in going.values()]
        pending = PendingRemoval(ids=ids, tombstones=tombstones, after_episode=last)
        with scope.db.transaction():
            for change in sweep.changes:
                change()
            sweep.stores.records.close_gaps(going)
            scope.delete_each(uses.c.episode, {record.episode for record in sweep.records.values() if record.episode})
            self._trim(rests)
            self.listings.put(readings, places)
            self.vectors.refill(listed, embedded)
            if sweep.phrase is EVERYTHING:
                self._remove_the_rest(sweep)
            scope.put(state, {"name": name, "value": pending.model_dump()})
        batches = list(write_batches(going, lambda seq: going[seq].text))
        if len(batches) > 1 and scope.db.holds_up_others():  # the rest runs after the caller's transaction
            return
        for batch in batches:
            scope.db.give_way()
            self._remove({seq: going[seq] for seq in batch}, tombstones=tombstones)
        with scope.db.transaction():
            drop_unbacked_links(self.associations)
            self._tidy()
            scope.delete_each(state.c.name, [name])
            mark_scrub_pending(scope)

    def pending(self) -> dict[str, PendingRemoval]:
        rows = self.scope.db.rows(self.scope.select(state).where(state.c.name.startswith(REMOVAL_PENDING)))
        return {row.name: PendingRemoval.model_validate(row.value) for row in rows}

    def _trim(self, rests: Mapping[int, Record]) -> None:
        scope = self.scope
        self._unlist(rests)
        for seq, record in rests.items():
            scope.db.write(scope.update(records).where(records.c.seq == seq).values(text=record.text))

    def _remove(self, going: Mapping[int, Record], *, tombstones: bool) -> None:
        scope = self.scope
        with scope.db.transaction(durable=False):  # the last transaction takes these to the disk
            self._unlist(going)
            for table in (schema.provenance, schema.events, schema.pictures, schema.appointments):
                scope.delete_each(table.c.record, going)
            scope.delete_each(records.c.seq, going)
            if tombstones:
                scope.add(schema.tombstones, *({"digest": tombstone(record.id)} for record in going.values()))

    def _unlist(self, seqs: Mapping[int, Record]) -> None:
        self.listings.remove(seqs)
        self.vectors.remove(seqs)
        self.scope.delete_each(mentions.c.record, seqs)

    def _tidy(self) -> None:
        scope = self.scope
        self.listings.recount_speakers()
        self.aliases.drop_unmentioned()
        if not scope.db.row(scope.select(records, records.c.seq).limit(1)):
            self.vectors.drop_all()
            scope.db.write(scope.delete(corpora))

    def _remove_the_rest(self, sweep: Sweep) -> None:
        """Delete the user's rows, except those that go with the records, and a few that hold no text."""
        scope = self.scope
        cut_short = [item.id for item in sweep.taken if item.kind == "unfinished turn"]
        kept = {
            episodes: episodes.c.id.in_(cut_short),  # whoever is running them must find that they were cancelled
            schema.spending: schema.spending.c.day == scope.now().date(),  # or erasing would lift the daily cap
        }
        with_records = records, listings, chunks, mentions, schema.pictures, terms, speakers, corpora, spaces
        for table in metadata.tables.values():
            if not (table.info.get("outlives_erasure") or table in with_records):
                scope.db.write(scope.delete(table).where(*([~kept[table]] if table in kept else [])))
        skip_notices_so_far(scope)
