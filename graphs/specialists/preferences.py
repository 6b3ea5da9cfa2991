"""The specialist that bids what the user prefers, though the message does not ask for it."""

from collections.abc import Iterator

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.language.preferences import is_firm
from wakeful.cognition.language.words import is_noise
from wakeful.cognition.rules.evidence import contains
from wakeful.cognition.types.fact_text import describe_facts
from wakeful.graphs.specialists.view import View, quoting

CANDIDATES = 20
ALWAYS = 4
"""How many firm preferences are offered regardless of similarity: "I'm vegan" is not similar to "Book a table"."""
NEAR = 0.12
MILD_HANDICAP = 0.12
"""How much nearer a mere liking must be than a constraint."""


def valet(view: View) -> Iterator[Bid]:
    """The user's standing statements, and the facts that do not fit in the profile, ranked among themselves."""
    if not view.first_pass or is_noise(view.cue):
        return
    ranked = sorted([*_kept(view), *_said(view)], key=lambda each: -each[0])
    always = [bid for _, firm, bid in ranked if firm][:ALWAYS]
    for closeness, _, bid in [each for each in ranked if each[0] >= NEAR or each[2] in always][:CANDIDATES]:
        yield bid.model_copy(update={"salience": round(0.3 + 0.7 * max(closeness, 0), 3)})


def _kept(view: View) -> Iterator[tuple[float, bool, Bid]]:
    known, now = view.knowledge, view.now
    for fact in sorted(known.left_out, key=known.closeness)[-CANDIDATES:]:
        text, sources = describe_facts([fact], now, with_past=False), tuple(fact.sources[-2:])
        yield known.closeness(fact), True, Bid(kind="preference", text=text, trust=fact.trust, sources=sources)


def _said(view: View) -> Iterator[tuple[float, bool, Bid]]:
    """Bids for the user's standing statements, except those in the history, superseded, or stored as a fact."""
    known, in_prompt = view.knowledge, set(view.in_prompt)
    unseen = {said: id_ for said, id_ in known.statements.items() if id_ not in in_prompt}
    near = {said: known.closeness(said) - (0 if is_firm(said) else MILD_HANDICAP) for said in unseen}
    nearest = sorted(near, key=near.__getitem__)[-2 * CANDIDATES :][::-1]  # among equals, the newest first
    records = {record.id: record for record in view.stores.records.get(unseen[said] for said in nearest)}
    stale = view.stores.ledger.stale([*records.values()])
    for said in (said for said in nearest if unseen[said] in records):
        record = records[unseen[said]]
        values = [fact.value for fact in (*known.profile, *known.left_out) if record.id in fact.sources]
        is_kept = any(contains(value, said) for value in values)
        if not (is_kept or any(said in sentence for sentence in stale[record.id])):
            yield near[said], is_firm(said), quoting(record, said, 0, "preference")
