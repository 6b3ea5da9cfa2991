"""The specialist that keeps in view what the thread was just working with."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.records import REPLACED, with_remarks
from wakeful.cognition.types.trust import UNTRUSTED_TURNS
from wakeful.graphs.specialists.facts import fact_bid
from wakeful.graphs.specialists.memories import skill_text
from wakeful.graphs.specialists.view import View

SALIENCE = (0.9, 0.7, 0.5)
"""One, two and three turns after an item won by itself. Then it is let go."""
ITEMS = (5, 3, 2)
"""How many of a turn's winners are kept at each of those ages."""


def working_memory(view: View) -> Iterator[Bid]:
    """The best memories, facts and skills of the thread's last turn, as they stand now. They fade turn by turn."""
    if not view.first_pass or view.trigger.in_background or not view.has_history:
        return
    winners = [bid for bid in _last_winners(view) if bid.kind in ("memory", "fact", "skill")]
    cited = {source for bid in winners if bid.kind == "memory" for source in bid.sources} - set(view.in_prompt)
    records = [record for record in view.stores.records.get(cited) if record.source != REPLACED]
    stale = view.stores.ledger.stale(records)
    remarks = {record.id: stale[record.id] for record in records}
    for age, (salience, most) in enumerate(zip(SALIENCE, ITEMS, strict=True), 1):
        of_that_age = [bid for bid in winners if bid.age == age - 1]
        for place, bid in enumerate(of_that_age[:most]):
            for current in _as_it_stands(bid, remarks, view):
                if current.trust != "untrusted" or age <= UNTRUSTED_TURNS:
                    yield current.model_copy(update={"age": age, "salience": round(salience - 0.03 * place, 2)})


def _last_winners(view: View) -> list[Bid]:
    with suppress(NotFound):
        trace = view.stores.episodes.trace(thread=view.trigger.thread, other_than=view.episode)
        return [entry.bid for entry in trace.winners]
    return []


def _as_it_stands(bid: Bid, remarks: Mapping[str, Mapping[str, str]], view: View) -> Iterator[Bid]:
    """A fact may have been corrected since, or a skill replaced. `remarks` has the records that may still be shown."""
    stores = view.stores
    if bid.kind == "skill":
        if bid.text in map(skill_text, stores.skills.mentioned(bid.text, 3)):
            yield bid
    elif bid.kind == "fact":
        for facts in stores.ledger.resting_on(bid.sources).values():
            current = fact_bid(facts, view, past=False, asked_by_name=bid.trust == "untrusted")
            yield from [current] if current and current.kind == "fact" else []
    else:
        for source in (source for source in bid.sources if source in remarks):
            yield bid.model_copy(update={"text": with_remarks(bid.text, remarks[source])})
