"""Picks the part of a long record that a page quotes."""

from typing import NamedTuple

from wakeful.cognition.language.keywords import search_terms
from wakeful.cognition.ranking.excerpts import excerpt
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.trace import Trace


class Passage(NamedTuple):
    record: Record
    text: str


def passage(record: Record, about: str) -> Passage:
    """The part that has most of the words of `about`."""
    return Passage(record, excerpt(record.text, dict.fromkeys(search_terms(about[:2000]), 1.0), 0))


def sources_of(reply: Reply, message: str, trace: Trace | None) -> list[Passage]:
    """Of each source, the passage that recall showed the model, or else the one most like the message and reply."""
    bids = [entry.bid for entry in trace.winners if entry.bid.kind == "memory"] if trace else []
    shown = {bid.sources[0]: bid.text for bid in bids if bid.sources and bid.is_excerpt}
    about = f"{message[:1000]} {reply.text}"
    return [Passage(each, shown[each.id]) if each.id in shown else passage(each, about) for each in reply.sources]
