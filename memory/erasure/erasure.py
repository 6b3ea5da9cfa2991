"""Runs an erasure: one transaction for the rows, and then a scrub of the files that held them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from wakeful.cognition.types.erasure import EVERYTHING, NO_PHRASE, Erased, Phrase, Receipt
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.limits import accept_name
from wakeful.memory.columns import metadata
from wakeful.memory.db import schema
from wakeful.memory.db.schema import episodes, records
from wakeful.memory.db.scope import Scope
from wakeful.memory.entity_graph.aliases import Aliases
from wakeful.memory.entity_graph.associations import Associations
from wakeful.memory.erasure import selection
from wakeful.memory.erasure.derived import take_derived
from wakeful.memory.erasure.episodes import EpisodeRedactor
from wakeful.memory.erasure.files import sweep_files
from wakeful.memory.erasure.names import redact_names
from wakeful.memory.erasure.scrub import Scrubber, owe_a_scrub
from wakeful.memory.erasure.sweep import AffectedStores, Sweep
from wakeful.memory.recall.listings import Listings
from wakeful.memory.recall.vectors import Vectors
from wakeful.memory.stores.pairings import skip_notices_so_far
from wakeful.memory.stores.records import tombstone


@dataclass(frozen=True)
class Erasure:
    """Each `of_` method selects records in its own way. `_run` deletes them and all that was derived from them."""

    scope: Scope
    stores: AffectedStores
    listings: Listings
    associations: Associations
    aliases: Aliases
    vectors: Vectors
    scrubber: Scrubber

    def of_text(
        self, text: str, *, within_words: bool = False, sentences: bool = False, dry_run: bool = False
    ) -> Receipt:
        choose = selection.choose_sentences if sentences else selection.choose_by_phrase
        return self._run(choose, Phrase.of(text, within_words=within_words), dry_run=dry_run)

    def of_ids(self, ids: Sequence[str], *, dry_run: bool) -> Receipt:
        if isinstance(ids, str) or not isinstance(ids, Sequence | set) or not ids:
            raise InvalidInput('Pass the ids as a list, such as ["m1"].')
        named = [accept_name(id_, "record's id") for id_ in ids]
        return self._run(lambda sweep: selection.choose_ids(sweep, named), dry_run=dry_run)

    def of_topic(self, topic: str, *, dry_run: bool) -> Receipt:
        return self._run(partial(selection.choose_topic, topic=topic), dry_run=dry_run)

    def of_thread(self, thread: str, *, dry_run: bool) -> Receipt:
        def choose(sweep: Sweep) -> None:
            sweep.threads.add(accept_name(thread, "thread"))
            selection.choose(sweep, records.c.thread == thread)

        return self._run(choose, dry_run=dry_run)

    def of_import(self, batch: str, *, dry_run: bool) -> Receipt:
        """All that the import brought, even if a later one has it too."""
        return self._run(partial(selection.choose_import, id_=batch, keep_shared=False), dry_run=dry_run)

    def undo_import(self, batch: str, *, dry_run: bool) -> Receipt:
        choose = partial(selection.choose_import, id_=batch, keep_shared=True)
        return self._run(choose, dry_run=dry_run, tombstones=False)

    def of_everything(self, *, dry_run: bool) -> Receipt:
        return self._run(selection.choose, EVERYTHING, dry_run=dry_run, tombstones=False)

    def _run(
        self, choose: Callable[[Sweep], None], phrase: Phrase = NO_PHRASE, *, dry_run: bool, tombstones: bool = True
    ) -> Receipt:
        db, sweep = self.scope.db, Sweep(self.scope, self.stores, phrase)
        with db.dry_run_transaction() if dry_run else db.transaction():
            choose(sweep)
            selection.follow(sweep)
            take_derived(sweep)
            redact_names(sweep)
            EpisodeRedactor(sweep).redact()
            had_vectors = self._remove_records(sweep, tombstones=tombstones, dry_run=dry_run)
            if sweep.phrase is EVERYTHING:
                self._remove_the_rest(sweep)
            sweep_files(sweep, self.scrubber.home, dry_run=dry_run)
            if not dry_run:
                owe_a_scrub(self.scope, vectors=had_vectors)
                db.after_commit(lambda: self.scrubber.scrub(self.scope.user))
        return self._receipt(sweep, dry_run=dry_run)

    def _remove_records(self, sweep: Sweep, *, tombstones: bool, dry_run: bool) -> bool:
        """Delete or trim the selected records. Returns whether any of them had a vector."""
        scope, selected = self.scope, sweep.records
        going = {seq: record for seq, record in selected.items() if seq not in sweep.trimmed}
        places = self.listings.places(sweep.trimmed)
        self.stores.records.close_gaps(going)
        had_vectors = self.vectors.remove(selected)
        self.listings.remove(selected)
        rests = {seq: selected[seq].model_copy(update={"text": cut.rest}) for seq, cut in sweep.trimmed.items()}
        self.associations.remove(selected)
        for table in (schema.provenance, schema.events, schema.pictures, schema.appointments):
            scope.delete_each(table.c.record, going)
        scope.delete_each(records.c.seq, going)
        for seq, record in rests.items():
            scope.db.write(scope.update(records).where(records.c.seq == seq).values(text=record.text))
        self.listings.put(rests, places)
        self.listings.recount_speakers()
        self.aliases.drop_unmentioned()
        if not dry_run:
            self.vectors.refill({seq: rests[seq] for seq in places})
        if tombstones:
            scope.add(schema.tombstones, *({"digest": tombstone(record.id)} for record in going.values()))
        return had_vectors

    def _remove_the_rest(self, sweep: Sweep) -> None:
        """Delete all the user's other rows, but for a few that hold no text and are still needed."""
        scope = self.scope
        cut_short = [item.id for item in sweep.taken if item.kind == "unfinished turn"]
        kept = {
            episodes: episodes.c.id.in_(cut_short),  # whoever is running them must find that they were cancelled
            schema.spending: schema.spending.c.day == scope.now().date(),  # or erasing would lift the daily cap
        }
        for table in metadata.tables.values():
            if not table.info.get("outlives_erasure"):
                scope.db.write(scope.delete(table).where(*([~kept[table]] if table in kept else [])))
        skip_notices_so_far(scope)

    def _receipt(self, sweep: Sweep, *, dry_run: bool) -> Receipt:
        going = [sweep.records[seq] for seq in sorted(sweep.records) if seq not in sweep.trimmed]
        cut = [
            Erased(kind="sentence", id=sweep.records[seq].id, text=sentence)
            for seq, trimmed in sorted(sweep.trimmed.items())
            for sentence in trimmed.going
        ]
        preview = [*(Erased(kind="record", id=record.id, text=record.text) for record in going), *cut, *sweep.taken]
        counts = {"record": len(going), "sentence": len(cut), **sweep.counts}
        return Receipt(
            dry_run=dry_run,
            records=[record.id for record in going],
            counts={kind: count for kind, count in counts.items() if count},
            preview=preview if dry_run else [],
            unreached=[*sweep.unreached, *self.scrubber.unreached(self.scope)],
        )
