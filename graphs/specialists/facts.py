"""Specialists that bid facts from the ledger, and the conflicts between them."""

from collections.abc import Iterator, Sequence

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.language.dates import read_spans
from wakeful.cognition.language.topics import is_about_the_past
from wakeful.cognition.language.words import only_asks, terms
from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.records import STRONG_MATCH
from wakeful.cognition.types.timelines import told
from wakeful.cognition.types.trust import USER, weakest
from wakeful.graphs.specialists.view import View, quoting
from wakeful.memory.stores.replay import LANES

TOPICS = 6
CONFLICTS = 3


def historian(view: View) -> Iterator[Bid]:
    """The facts that bear on the message, with their earlier values if it is about the past."""
    if not view.first_pass:
        return
    ledger, now = view.stores.ledger, view.now
    recalled = {hit.id: hit.strength for hit in view.recalled}
    timelines = ledger.resting_on(recalled) | ledger.mentioned(view.cue, TOPICS * 2)
    matches = {topic: _match(facts, view.cue, recalled) for topic, facts in timelines.items()}
    past = is_about_the_past(view.cue) or bool(read_spans(view.cue, now, range(now.year, now.year + 1)))
    for topic in sorted(matches, key=lambda topic: -matches[topic])[:TOPICS]:
        match = matches[topic]
        facts = [fact for fact in timelines[topic] if not fact.disputed and not fact.archived]
        # What an untrusted source once said is no reason to taint the user's own fact.
        facts = [fact for fact in facts if fact.trust != "untrusted" or (fact.holds(now) and match >= STRONG_MATCH)]
        if not facts or match < 0.3:
            continue
        salience = round(min(0.5 + match / 2, 1), 3)
        current = [fact for fact in facts if fact.holds(now)]
        yield Bid(
            kind="fact",
            text=told(facts, now, with_past=past),
            salience=salience,
            trust=weakest(fact.trust for fact in facts),
            sources=tuple(source for fact in (facts if past else current)[-5:] for source in fact.sources[-2:]),
        )
        if current:
            yield from _news(current[-1], salience, view)


def _match(facts: Sequence[Fact], cue: str, recalled: dict[str, float]) -> float:
    """How much of a topic the cue names, or else how strongly a record behind it was recalled."""
    if not facts:
        return 0
    asked, last = set(terms(cue)), facts[-1]

    def named(text: str) -> float:
        own = set(terms(text)) - {USER}
        return len(own & asked) / len(own) if own else 0

    by_name = 0.5 * named(last.subject) + 0.5 * named(last.attribute) + 0.4 * max(named(fact.value) for fact in facts)
    return min(max(by_name, *(recalled.get(source, 0) for fact in facts for source in fact.sources)), 1)


def _news(fact: Fact, salience: float, view: View) -> Iterator[Bid]:
    """What the user has said on the subject since, which may overturn the fact once sleep reads it."""
    unread = view.stores.ledger.unread_news(fact, view.stores.replay.read_through(LANES[0]))
    telling = [record for record in unread if record.id not in view.in_prompt and not only_asks(record.text)]
    return (quoting(record, clip(record.text, 200), salience) for record in telling[:2])


def critic(view: View) -> Iterator[Bid]:
    """Open conflicts. One that has nothing to do with the message is background, so it soon stops coming up."""
    asked = set(terms(view.cue)) if view.conflicts else set()
    touched = {c.id: not asked.isdisjoint(terms(c.about)) for c in view.conflicts}
    for conflict in sorted(view.conflicts, key=lambda conflict: not touched[conflict.id])[:CONFLICTS]:
        text = f"Conflict: {conflict.text}"
        yield Bid(kind="conflict", text=text, salience=0.6, conflict=0.5, background=not touched[conflict.id])
