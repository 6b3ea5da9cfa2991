"""Runs an erasure: plans it by reading alone, deletes the rows, and scrubs the files that held them."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from wakeful.cognition.types.erasure import EVERYTHING, NO_PHRASE, Erased, Phrase, Receipt
from wakeful.cognition.types.errors import InvalidInput, StoreError
from wakeful.cognition.types.limits import accept_name
from wakeful.memory.db.schema import records
from wakeful.memory.db.scope import Scope
from wakeful.memory.erasure import selection
from wakeful.memory.erasure.derived import delete_derived
from wakeful.memory.erasure.episodes import EpisodeRedactor
from wakeful.memory.erasure.files import sweep_files
from wakeful.memory.erasure.names import redact_names
from wakeful.memory.erasure.removal import Remover
from wakeful.memory.erasure.scrub import Scrubber
from wakeful.memory.erasure.sweep import AffectedStores, Sweep

log = logging.getLogger("wakeful")


@dataclass(frozen=True)
class Erasure:
    """Each `of_` method selects records in its own way. `_run` deletes them and all that was derived from them."""

    scope: Scope
    stores: AffectedStores
    remover: Remover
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

    def resume_interrupted(self) -> None:
        """Finish the erasures that a kill or an error cut short. One that fails again stays pending."""
        if not self.scope.db.is_in_a_long_change():  # then it may be one that is still running
            try:
                self._finish()
            except StoreError as error:
                log.warning("An earlier erasure could not be finished. %s", error)

    def finish_removals(self) -> None:
        """Call this before storing records, since an interrupted erasure would later delete those of the same ids."""
        if self.remover.pending() and not self.scope.db.is_in_transaction():
            self._finish()

    def _run(
        self, choose: Callable[[Sweep], None], phrase: Phrase = NO_PHRASE, *, dry_run: bool, tombstones: bool = True
    ) -> Receipt:
        db = self.scope.db
        if dry_run:
            with db.snapshot():
                return self._receipt(self._plan(choose, phrase), dry_run=True)
        self.finish_removals()
        with db.long_change():
            sweep = self._plan(choose, phrase)
            self.remover.carry_out(sweep, tombstones=tombstones)
        db.after_commit(self._finish)
        return self._receipt(sweep, dry_run=False)

    def _plan(self, choose: Callable[[Sweep], None], phrase: Phrase = NO_PHRASE) -> Sweep:
        sweep = Sweep(self.scope, self.stores, phrase)
        choose(sweep)
        selection.follow(sweep)
        delete_derived(sweep)
        redact_names(sweep)
        EpisodeRedactor(sweep).redact()
        sweep_files(sweep, self.scrubber.home)
        return sweep

    def _finish(self) -> None:
        """Run the pending removals, and scrub. Each is planned again, since a turn may have seen its records."""
        with self.scope.db.long_change():
            for name, pending in self.remover.pending().items():
                choose = partial(selection.choose_remaining, ids=pending.ids, after_episode=pending.after_episode)
                self.remover.carry_out(self._plan(choose), tombstones=pending.tombstones, resuming=name)
        self.scrubber.scrub(self.scope.user)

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
