"""The store of claims. Facts are computed from them at each read, by `cognition/types/facts.py`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import select

from wakeful.cognition.language.names import attribute_key, subject_key
from wakeful.cognition.language.words import sentences, words
from wakeful.cognition.rules.evidence import Statement, as_claim, quoted_record, saying
from wakeful.cognition.rules.fact_names import in_known_names
from wakeful.cognition.rules.source_sentences import stating
from wakeful.cognition.types.facts import Claim, Fact, FactSettings, value_key
from wakeful.cognition.types.records import Hit, Record
from wakeful.cognition.types.timeline import timeline
from wakeful.cognition.types.trust import USER
from wakeful.memory.db.schema import claims, records
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.conflicts import Conflicts
from wakeful.memory.stores.labels import Labels
from wakeful.memory.stores.records import FACT, Records

Timelines = dict[str, list[Fact]]
"""Facts, oldest first, by their topic: one subject and attribute."""
_MOMENT = timedelta(seconds=10)


class Ledger:
    def __init__(self, scope: Scope, records: Records, conflicts: Conflicts, settings: FactSettings) -> None:
        self._scope = scope
        self._records = records
        self._conflicts = conflicts
        self._settings = settings
        self._labels = Labels(scope, "topic")

    def topic(self, subject: str, attribute: str) -> str:
        return f"{subject_key(subject, self._scope.user)} {attribute_key(attribute)}"

    def claim(self, claim: Claim, *, ordered: bool = True) -> bool:
        """Store a claim, unless its record has made it before. If `ordered`, its record's place breaks ties in time."""
        scope, topic = self._scope, self.topic(claim.subject, claim.attribute)
        with scope.db.transaction():
            for row in self._rows(claims.c.topic == topic, records.c.id == claim.source):
                is_repeat = value_key(row.value) == value_key(claim.value) and row.inferred <= claim.inferred
                is_undated_retry = row.since < row.said == claim.said == claim.since
                if is_repeat and not (is_undated_retry and self._is_past(topic, claim)):
                    return False
            record = self._records.seqs([claim.source])[claim.source]
            place = {"user": scope.user, "topic": topic, "record": record, "ordered": ordered, "undone": False}
            place["pinned"] = any(row.pinned for row in self._rows(claims.c.topic == topic))
            insert = claims.insert().values(claim.model_dump(exclude={"id", "source", "order", "is_exact"}) | place)
            seq = scope.db.value(insert.returning(claims.c.seq))
            self._records.link("claim", str(seq), [claim.source])
            self._labels.add(topic, _label(claim))
            self._review(topic)
        return True

    def weigh(
        self, statement: Statement, evidence: Sequence[Record], *, tainted: bool, repeated: bool = False
    ) -> list[Claim]:
        """The claims that a model's statement makes. Raises `Unsupported` if no record supports it.

        With `repeated`, each record that has the same sentence makes one.
        """
        record, by_topic = quoted_record(statement.quote, evidence), self._claims()
        everything = [claim for claimed in by_topic.values() for claim in claimed]
        said = saying(record, statement.quote)
        statement, relation = in_known_names(statement, said, everything, self._scope.user)
        known = by_topic.pop(self.topic(statement.subject, statement.attribute), [])
        others = [claim for claimed in by_topic.values() for claim in claimed]
        repeats = [
            other
            for other in (evidence if repeated else ())
            if (other.trust, other.speaker) == (record.trust, record.speaker)
            and words(said) in map(words, sentences(other.text))
        ]
        made = (as_claim(statement, each, known, others, tainted=tainted) for each in [record, *repeats])
        return [claim.model_copy(update={"relation": relation}) for claim in made]

    def believe(
        self, statement: Statement, evidence: Sequence[Record], *, tainted: bool, repeated: bool = False
    ) -> tuple[Fact | None, bool]:
        """Store what `weigh` gives. Returns the fact that it went into, and whether any claim was new."""
        with self._scope.db.transaction():
            made = self.weigh(statement, evidence, tainted=tainted, repeated=repeated)
            stored = list(map(self.claim, made))
            facts = self.timeline(self.topic(made[0].subject, made[0].attribute))
        wanted, its = value_key(statement.value), [fact for fact in facts if made[0].source in fact.sources]
        return next((fact for fact in reversed(its) if value_key(fact.value).endswith(wanted)), None), any(stored)

    def timeline(self, topic: str) -> list[Fact]:
        return self._of_topics([topic]).get(topic, [])

    def of_subject(self, subject: str | None) -> Timelines:
        if subject is None:
            return self._timelines(self._claims())
        return self._timelines(self._claims(claims.c.topic.startswith(self.topic(subject, ""), autoescape=True)))

    def topics_mentioned(self, text: str, limit: int) -> list[str]:
        """The topics that share most terms with the text, best first."""
        return self._labels.find(text, limit)

    def mentioned(self, text: str, limit: int) -> Timelines:
        topics = self.topics_mentioned(text, limit)
        found = self._of_topics(topics)
        return {topic: found[topic] for topic in topics if topic in found}

    def resting_on(self, record_ids: Iterable[str]) -> Timelines:
        """The topics on which these records have made a claim."""
        return self._of_topics(self._topics_of(record_ids))

    def marked(self, hits: list[Hit]) -> list[Hit]:
        """The hits, with the sentences marked whose statement has been superseded."""
        edited, found = self._records.superseded(hit.id for hit in hits), []
        stale = self.stale(hits)
        for hit in hits:
            marks = {} if hit.id in edited else stale[hit.id]
            found.append(hit.model_copy(update={"superseded": hit.id in edited or bool(marks), "stale": marks}))
        return found

    def stale(self, said: Sequence[Record]) -> dict[str, dict[str, str]]:
        """By record id, each sentence whose fact has been closed, with a remark that says so."""
        now, texts = self._scope.now(), {record.id: record.text for record in said}
        closed: dict[tuple[str, str], list[str]] = defaultdict(list)
        topics = self._topics_of(texts) if texts else []
        for known in self._claims(self._scope.among(claims.c.topic, topics)).values() if topics else ():
            stretches = [(stretch, stretch.fact(now, self._half_life)) for stretch in timeline(known)]
            current = {value_key(fact.value) for _, fact in stretches if fact.holds(now)}
            for stretch, fact in stretches:
                is_past = fact.until and fact.until <= now and value_key(fact.value) not in current
                for claim in (claim for claim in stretch.claims if claim.source in texts):
                    if is_past and claim.change in ("set", "add"):
                        for sentence in stating(texts[claim.source], claim.attribute, claim.value, claim.quote):
                            closed[claim.source, sentence].append(claim.attribute)
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for (id_, sentence), attributes in closed.items():
            found[id_][sentence] = f"superseded since, as to {' and '.join(dict.fromkeys(attributes))}"
        return found

    def undo(self, topic: str) -> bool:
        """Undo the topic's last change, with every restatement of it. The claims are kept, as undone."""
        with self._scope.db.transaction():
            known = self._claims(claims.c.topic == topic)[topic]
            stretches = timeline(known)
            changes = [s.claims for s in stretches if not s.disputes] + [[c] for c in known if c.change == "end"]
            if not changes:
                return False
            self._update(max(changes, key=lambda made: min(claim.id for claim in made)), undone=True)
            self._review(topic)
        return True

    def withdraw(self, record_ids: Sequence[str]) -> None:
        """Undo the claims that these records made. They are kept, as undone."""
        with self._scope.db.transaction():
            for topic, made in self._claims(self._scope.among(records.c.id, record_ids)).items():
                self._update(made, undone=True)
                self._review(topic)

    def has_inferred(self) -> bool:
        """Whether any inferred claim is not archived, so that `fade` may have work."""
        query = self._scope.select(claims, claims.c.seq).where(claims.c.inferred, ~claims.c.archived)
        return bool(self._scope.db.row(query.limit(1)))

    def fade(self) -> tuple[list[Fact], list[Fact]]:
        """Archive the inferred facts that have faded away. Returns those still fading, and those just archived."""
        scope, fading, archived = self._scope, [], []
        inferring = scope.select(claims, claims.c.topic).where(claims.c.inferred, ~claims.c.archived)
        with scope.db.transaction():
            for topic, known in self._claims(claims.c.topic.in_(inferring)).items():
                for stretch in timeline(known):
                    fact = stretch.fact(scope.now(), self._half_life)
                    if not fact.inferred or fact.archived or fact.until:
                        continue
                    if fact.confidence < self._settings.archive_below:
                        self._update(stretch.claims, archived=True)
                        archived.append(fact.model_copy(update={"archived": True}))
                        self._review(topic)
                    elif scope.now() - max(claim.said for claim in stretch.claims) >= timedelta(days=1):
                        fading.append(fact)
        return fading, archived

    def restore(self, topic: str) -> bool:
        """Bring a topic's archived facts back, as fresh as when they were first inferred."""
        with self._scope.db.transaction():
            archived = self._claims(claims.c.topic == topic, claims.c.archived)[topic]
            self._update(archived, archived=False, said=self._scope.now())
            self._review(topic)
        return bool(archived)

    def revisit(self, topic: str) -> None:
        """Bring a topic's labels and conflict up to date, after some of its claims have been erased."""
        self._labels.remove(topic)
        self._conflicts.resolve(f"fact:{topic}")
        for row in self._rows(claims.c.topic == topic):
            self._labels.add(topic, _label(row))
        self._review(topic)

    def unread_news(self, fact: Fact, after: int) -> list[Record]:
        """The user's records that are newer than a fact and mention it, but made no claim. `after` is a `seq`."""
        about_user = subject_key(fact.subject, self._scope.user) == USER
        found = self._records.newer_about(fact.attribute if about_user else fact.subject, fact.since, after)
        claiming = {
            source for known in self.timeline(self.topic(fact.subject, fact.attribute)) for source in known.sources
        }
        told = self._records.seqs(fact.sources).values()
        return [r for seq, r in found.items() if r.id not in claiming and (r.time > fact.since or seq > max(told))]

    @property
    def _half_life(self) -> timedelta:
        return timedelta(days=self._settings.half_life_days)

    def _is_past(self, topic: str, claim: Claim) -> bool:
        """Whether the claim's record has so far backed only facts that were over before it was said."""
        return all(
            fact.until and fact.until < claim.said for fact in self.timeline(topic) if claim.source in fact.sources
        )

    def _review(self, topic: str) -> None:
        """Open the topic's conflict if it has an unsettled disputed claim, and resolve it if not."""
        facts = self.timeline(topic)
        disputed = [fact for fact in facts if fact.disputed and not fact.until and not fact.archived]
        standing = [fact for fact in facts if not fact.disputed and not fact.until and fact.trust != "untrusted"]
        if disputed and standing:
            claimed = [
                "an untrusted source disagrees" if f.trust == "untrusted" else f"{f.value} was claimed too"
                for f in disputed
            ]
            text = f"{standing[-1]} stands, but {' and '.join(dict.fromkeys(claimed))}. The user can settle it."
            sources = [source for fact in [*standing, *disputed] for source in fact.sources]
            self._conflicts.open(f"fact:{topic}", str(standing[-1]), text, sources)
        else:
            self._conflicts.resolve(f"fact:{topic}")

    def _update(self, changed: Iterable[Claim], **values: bool | datetime) -> None:
        self._scope.db.write(self._scope.update(claims).where(claims.c.seq.in_([c.id for c in changed])), values)

    def _topics_of(self, record_ids: Iterable[str]) -> list[str]:
        scope = self._scope
        seqs = scope.select(records, records.c.seq).where(scope.among(records.c.id, record_ids))
        # The subquery names the user. Naming them again would make SQLite scan all their claims.
        return scope.db.values(select(claims.c.topic).where(claims.c.record.in_(seqs)))

    def _of_topics(self, topics: list[str]) -> Timelines:
        return self._timelines(self._claims(self._scope.among(claims.c.topic, topics))) if topics else {}

    def _timelines(self, claimed: dict[str, list[Claim]]) -> Timelines:
        now = self._scope.now()
        return {
            topic: [stretch.fact(now, self._half_life) for stretch in timeline(known)]
            for topic, known in claimed.items()
        }

    def _claims(self, *conditions: Any) -> dict[str, list[Claim]]:
        found: dict[str, list[Claim]] = defaultdict(list)
        rows = self._rows(~claims.c.undone, *conditions)
        starts = _in_order_of_saying(rows, self._scope.now())
        for row in rows:
            stored = {name: getattr(row, name) for name in Claim.model_fields if name not in ("id", "order", "since")}
            order, since = row.record if row.ordered else 0, self._scope.local(starts.get(row.seq, row.since))
            found[row.topic].append(Claim(id=row.seq, order=order, since=since, **stored))
        return found

    def _rows(self, *conditions: Any) -> Sequence[Any]:
        source = (
            records.c.id.label("source"),
            (records.c.source == FACT).label("is_exact"),
            *records.c["time", "stored"],
        )
        query = self._scope.select(claims, *claims.c, *source).join(records, records.c.seq == claims.c.record)
        return self._scope.db.rows(query.where(*conditions).order_by(claims.c.topic, claims.c.seq))


def _in_order_of_saying(rows: Sequence[Any], now: datetime) -> dict[int, datetime]:
    """By `seq`, the start of each claim that was given no date, and was stored as it was said.

    The clock may have been wrong then, so none of them starts in the future, or after one that was said later.
    """
    starts: dict[int, datetime] = {}
    latest: dict[str, datetime] = {}
    for row in sorted(rows, key=lambda row: row.record, reverse=True):
        if row.ordered and row.since == row.time and abs(row.stored - row.time) < _MOMENT:
            start = row.since if row.since <= now else now - _MOMENT
            starts[row.seq] = latest[row.topic] = min(start, latest.get(row.topic, start))
    return starts


def _label(claim: Any) -> str:
    return f"{claim.subject} {claim.attribute} {claim.value or ''}"
