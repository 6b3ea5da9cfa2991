"""`Sweep`, the plan of one erasure. Its steps only read, and leave their writes in `changes`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ParamSpec

from sqlalchemy import Column, Executable, Row, Table

from wakeful.cognition.language.words import flat, terms
from wakeful.cognition.types.erasure import NO_PHRASE, Erased, Phrase, gives_away
from wakeful.cognition.types.records import Record
from wakeful.memory.db.schema import provenance
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.attachments import Attachments
from wakeful.memory.stores.episodes import Episodes
from wakeful.memory.stores.journal import Journal
from wakeful.memory.stores.ledger import Ledger
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.rules import RuleBook
from wakeful.memory.stores.skills import SkillBook
from wakeful.memory.stores.state import State

P = ParamSpec("P")
HEAD = 40
"""How many characters at the start of a text survive when a prompt clips it."""


@dataclass(frozen=True)
class AffectedStores:
    """The stores whose methods a sweep calls. It edits the other tables directly."""

    records: Records
    attachments: Attachments
    episodes: Episodes
    journal: Journal
    ledger: Ledger
    skills: SkillBook
    rules: RuleBook
    state: State
    is_busy: Callable[[str], bool]


@dataclass(frozen=True)
class Trimmed:
    rest: str
    going: list[str]

    def spares(self, text: str) -> bool:
        """Whether something that was derived from the record draws only on the sentences that stay."""
        own, staying = set(terms(text)), set(terms(self.rest))
        return not own.isdisjoint(staying) and own.isdisjoint(set(terms(" ".join(self.going))) - staying)


@dataclass
class Sweep:
    scope: Scope
    stores: AffectedStores
    phrase: Phrase = NO_PHRASE
    values: list[Phrase] = field(default_factory=list)
    """The values of a fact that is being forgotten."""
    threads: set[str] = field(default_factory=set)
    """The threads that go whole, with their names."""
    records: dict[int, Record] = field(default_factory=dict)
    """The records that are selected for erasure, by `seq`."""
    trimmed: dict[int, Trimmed] = field(default_factory=dict)
    """The selected records that lose only some sentences."""
    unique_terms: set[str] = field(default_factory=set)
    """The terms that only the selected records have."""
    shown: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    """By episode, the `seq` of the selected records that its model was shown."""
    after_episode: int = 0
    """`shown` has only the episodes with a higher `seq`. A resumed erasure has dealt with the others already."""
    taken: list[Erased] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    snippets: set[tuple[str, ...]] = field(default_factory=set)
    """The opening texts of each deleted item. A trace that contains all those of one item has shown it."""
    unreached: list[str] = field(default_factory=list)
    changes: list[Callable[[], object]] = field(default_factory=list)
    """All that is to be written, apart from the removal of the records. A preview runs none of it."""

    def report(self, kind: str, id_: str, text: str) -> None:
        """List a deleted item in the receipt."""
        self.taken.append(Erased(kind=kind, id=id_, text=text))
        self.counts[kind] += 1

    def spares(self, seqs: Iterable[int], text: str) -> bool:
        """Whether an item that was derived from these selected records can stay."""
        return all(seq in self.trimmed and self.trimmed[seq].spares(text) for seq in seqs)

    def add_snippet(self, *texts: str) -> None:
        if parts := tuple(filter(None, (flat(text)[:HEAD] for text in texts))):
            self.snippets.add(parts)

    def has_a_value(self, text: str) -> bool:
        return any(value.is_in(text) for value in self.values)

    def is_echo(self, text: str, episode: str | None) -> bool:
        """Whether something that the model wrote in an episode repeats an erased record that it was shown there."""
        if not episode or episode not in self.shown:
            return False
        if self.has_a_value(text):
            return True
        if self.unique_terms.isdisjoint(terms(text)):
            return False
        stored = self.stores.episodes.get(episode)
        asked = "".join(record.text for record in self.stores.records.get([stored.message] if stored else []))
        return any(gives_away(text, asked, self.records[seq].text, self.unique_terms) for seq in self.shown[episode])

    def dependants(self) -> dict[str, dict[str, set[int]]]:
        """By kind and item, the selected records that each derived row was made from."""
        found: dict[str, dict[str, set[int]]] = {}
        query = self.scope.select(provenance).where(self.scope.among(provenance.c.record, self.records))
        for row in self.scope.db.rows(query):
            found.setdefault(row.kind, {}).setdefault(row.item, set()).add(row.record)
        return found

    def rows(self, table: Table, *columns: str) -> Iterator[Row[*tuple[Any, ...]]]:
        """All the user's rows of a table. One that has a `seq` is read a page at a time."""
        query = self.scope.select(table, *(table.c[name] for name in columns))
        if "seq" in table.c:
            return self.scope.db.paged(query, table.c.seq, 1000)
        return iter(self.scope.db.rows(query.order_by(*table.primary_key)))

    def later(self, change: Callable[P, object], *args: P.args, **options: P.kwargs) -> None:
        self.changes.append(partial(change, *args, **options))

    def write(self, statement: Executable) -> None:
        self.later(self.scope.db.write, statement)

    def change(self, table: Table, id_: str, **values: object) -> None:
        self.write(self.scope.update(table).where(table.c.id == id_).values(values))

    def delete(self, column: Column[Any], values: Iterable[object], *conditions: Any) -> None:
        if found := list(values):
            self.later(self.scope.delete_each, column, found, *conditions)

    def unlink(self, kind: str, items: Iterable[str]) -> None:
        self.delete(provenance.c.item, items, provenance.c.kind == kind)
