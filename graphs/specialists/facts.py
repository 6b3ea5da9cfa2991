"""Specialists that bid facts from the ledger, and the conflicts between them."""

from collections.abc import Iterator, Sequence

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.language.cues import asks_for_a_memory
from wakeful.cognition.language.dates import read_spans
from wakeful.cognition.language.names import synonyms
from wakeful.cognition.language.topics import is_about_the_past
from wakeful.cognition.language.words import only_asks, terms
from wakeful.cognition.types.fact_text import MAX_VALUES, describe_facts
from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.records import STRONG_MATCH
from wakeful.cognition.types.trust import USER, weakest
from wakeful.graphs.specialists.view import View, quoting
from wakeful.memory.stores.replay import LANES

TOPICS = 6
UPCOMING = 4
"""How many future facts are offered with every message, since the profile holds only current ones."""
CONFLICTS = 3
MATCH = 0.3
"""How well a topic must match to be offered."""


def historian(view: View) -> Iterator[Bid]:
    """The facts that bear on the message, by word or by meaning, with their earlier values if it is about the past."""
    if not view.first_pass:
        return
    known, now = view.knowledge, view.now
    by_words = _by_words(view)
    matches = {
        topic: min(max(by_words.get(topic, 0), *(known.closeness(fact) + 0.05 for fact in facts)), 1)
        for topic, facts in known.timelines.items()
        if facts
    }
    past = is_about_the_past(view.cue) or bool(read_spans(view.cue, now, range(now.year, now.year + 1)))
    asks = bool(view.errand) or asks_for_a_memory(view.message.text)
    for topic in sorted(matches, key=lambda topic: -matches[topic])[:TOPICS]:
        facts, salience = known.timelines[topic], round(0.5 + matches[topic] / 2, 3)
        bid = fact_bid(facts, view, past=past, asked_by_name=asks and by_words.get(topic, 0) >= STRONG_MATCH)
        if bid and matches[topic] >= MATCH:
            yield bid.model_copy(update={"salience": salience})
            for fact in [fact for fact in facts if fact.holds(now)][-1:]:
                yield from _news(fact, salience, view)
    for fact in known.upcoming[:UPCOMING]:
        bid = fact_bid(
            known.timelines[view.stores.ledger.topic(fact.subject, fact.attribute)],
            view,
            past=False,
            asked_by_name=False,
        )
        yield from [bid.model_copy(update={"salience": 0.9})] if bid else []


def fact_bid(timeline: Sequence[Fact], view: View, *, past: bool, asked_by_name: bool) -> Bid | None:
    """A bid for one subject and attribute.

    If the profile already says it all, its kind is "profile" and it is not shown.
    """
    known, now = view.knowledge, view.now
    facts = [fact for fact in timeline if not fact.disputed and not fact.archived]
    # Untrusted values would taint the turn, so they are shown only if current and asked for by name.
    facts = [fact for fact in facts if fact.trust != "untrusted" or (fact.holds(now) and asked_by_name)]
    if len(facts) > MAX_VALUES and not past:
        facts = sorted(facts, key=lambda fact: (fact.holds(now), known.closeness(fact)))[-MAX_VALUES // 2 :]
    if not facts:
        return None
    current = [fact for fact in facts if fact.holds(now)]
    text = describe_facts(facts, now, with_past=past)
    adds_nothing = current and all(fact in known.profile for fact in current)
    return Bid(
        kind="profile" if adds_nothing and text == describe_facts(current, now, with_past=False) else "fact",
        text=text,
        trust=weakest(fact.trust for fact in facts),
        sources=tuple(source for fact in (facts if past else current)[-5:] for source in fact.sources[-2:]),
    )


def named_share(facts: Sequence[Fact], cue: str) -> float:
    """How much of a topic's subject, attribute and value the cue names."""
    asked, last = set(terms(cue)), facts[-1]

    def named(text: str) -> float:
        own = set(terms(text)) - {USER}
        return len(own & asked) / len(own) if own else 0

    attribute = max(map(named, [last.attribute, *synonyms(last.attribute).split(", ")]))
    return min(0.5 * named(last.subject) + 0.5 * attribute + 0.4 * max(named(fact.value) for fact in facts), 1)


def _by_words(view: View) -> dict[str, float]:
    """Score topics by how much of them the cue names, or by how strongly one of their source records was recalled."""
    known, ledger = view.knowledge, view.stores.ledger
    recalled = {hit.id: hit.strength for hit in view.recalled}
    topics = {topic for cue in view.cues for topic in ledger.topics_mentioned(cue, TOPICS * 2)}
    topics.update(ledger.topic(fact.subject, fact.attribute) for fact in known.profile)
    matches = {}
    for topic, facts in known.timelines.items():
        strengths = [recalled[source] for fact in facts for source in fact.sources if source in recalled]
        if facts and (strengths or topic in topics):
            matches[topic] = max(*(named_share(facts, cue) for cue in view.cues), *strengths, 0)
    return matches


def _news(fact: Fact, salience: float, view: View) -> Iterator[Bid]:
    """What the user has said on the fact's subject that sleep has not read yet. It may contradict the fact."""
    unread = view.stores.ledger.unread_news(fact, view.stores.replay.read_through(LANES[0]))
    telling = [record for record in unread if record.id not in view.in_prompt and not only_asks(record.text)]
    return (quoting(record, clip(record.text, 200), salience) for record in telling[:2])


def critic(view: View) -> Iterator[Bid]:
    """Open conflicts. One that is unrelated to the message bids as background, so habituation soon suppresses it."""
    asked = set(terms(view.cue)) if view.conflicts else set()
    touched = {c.id: not asked.isdisjoint(terms(c.about)) for c in view.conflicts}
    for conflict in sorted(view.conflicts, key=lambda conflict: not touched[conflict.id])[:CONFLICTS]:
        text = f"Conflict: {conflict.text}"
        yield Bid(kind="conflict", text=text, salience=0.6, conflict=0.5, background=not touched[conflict.id])
