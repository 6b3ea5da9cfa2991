"""The built-in tools with which the model looks things up."""

import datetime as dt
import math
from itertools import accumulate

from pydantic import Field

from wakeful.cognition.ranking.excerpts import pieces
from wakeful.cognition.rules.fences import fence, quoted
from wakeful.cognition.rules.matches import caveat
from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.fact_text import describe_facts
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import clip, count_tokens
from wakeful.cognition.types.records import Hit, with_remarks
from wakeful.cognition.types.trust import weakest
from wakeful.memory.recall.lookup import MAX_MATCHES
from wakeful.memory.stores.episodes import reply_id
from wakeful.tools.base import Situation, ToolFailure, builtin

HEADING_TOKENS = 100
SHORTEST_HIT = 70
"""In tokens, with its date, speaker and id."""


class Search(Frozen):
    query: str = Field("", description="Empty for all.")
    since: dt.date | None = None
    until: dt.date | None = Field(None, description="The last day.")
    speaker: str | None = None
    limit: int = Field(10, ge=1)
    page: int = Field(1, ge=1)


@builtin(Search, read_only=True)
def search_memory(arguments: Search, situation: Situation) -> ToolResult:
    """Search all that was ever said or imported."""
    stores, room = situation.stores, max(situation.result_tokens - HEADING_TOKENS, SHORTEST_HIT)
    since = stores.scope.accept_time(arguments.since, "since")
    until = stores.scope.accept_time(arguments.until and f"{arguments.until}T23:59:59.999999", "until")
    skip = [situation.message.id, *map(reply_id, situation.attempts)]
    matches = stores.lookup.matches(arguments.query, since, until, arguments.speaker, skip)
    size = min(arguments.limit, room // SHORTEST_HIT)
    start, pages = (arguments.page - 1) * size, math.ceil(len(matches) / size)
    if not (hits := stores.ledger.marked(matches[start : start + size])):
        return ToolResult(text=f"The last page is {pages}." if matches else "Nothing was found.")
    total = f"{len(matches)}{' or more' * (len(matches) >= MAX_MATCHES)}"
    heading = f"Found {total}. Page {arguments.page} of {pages}:"
    if arguments.query.strip() and (weak := caveat(matches)):
        heading = weak if pages == 1 else f"{weak} {total}, page {arguments.page} of {pages}."
    return ToolResult(
        text="\n".join([heading, *(_line(hit, room // len(hits)) for hit in hits)]),
        trust=weakest(["agent", *(hit.trust for hit in hits)]),
        sources=tuple(hit.id for hit in hits),
    )


def _line(hit: Hit, tokens: int) -> str:
    label = count_tokens(quoted("", hit.trust, hit.time, hit.speaker, f"id {hit.id}")) + 2
    return quoted(clip(hit.shown, max(tokens - label, 20)), hit.trust, hit.time, hit.speaker, f"id {hit.id}")


class Opening(Frozen):
    id: str
    part: int | None = Field(None, ge=1)


@builtin(Opening, read_only=True)
def read_record(arguments: Opening, situation: Situation) -> ToolResult:
    """Read a whole document, mail or earlier result."""
    stores = situation.stores
    if not (records := stores.lookup.document(arguments.id.strip())):
        raise ToolFailure("There is no such record. search_memory gives the ids.")
    starts = dict(zip((r.id for r in records), accumulate((len(r.text) for r in records), initial=0), strict=False))
    whole = "".join(record.text for record in records)
    parts = _parts(whole, max(situation.result_tokens - HEADING_TOKENS, 50))
    # With no part named, it opens where the record itself begins.
    number = arguments.part or max(sum(start <= starts[arguments.id.strip()] for start, _ in parts), 1)
    if number > len(parts):
        raise ToolFailure(f"It has {len(parts)} parts.")
    start, text = parts[number - 1]
    shown = [r for r in records if starts[r.id] < start + len(text) and start < starts[r.id] + len(r.text)] or records
    stale = {sentence: remark for marks in stores.ledger.stale(shown).values() for sentence, remark in marks.items()}
    first, trust = records[0], weakest(record.trust for record in shown)
    note = "an older version" if stores.records.superseded([first.id]) else None
    passage = quoted(with_remarks(text, stale), trust, first.time, first.speaker, note)
    return ToolResult(
        text=f"Part {number} of {len(parts)}:\n{passage}",
        trust=weakest(["agent", trust]),
        sources=tuple(record.id for record in shown),
        pictured=(first.id,) if number == 1 else (),
    )


def _parts(text: str, tokens: int) -> list[tuple[int, str]]:
    """`pieces` cuts by characters, so where scripts are mixed, some pieces must be cut again."""
    found = pieces(text, tokens * 9 // 10)
    return [
        (start + offset, part)
        for start, piece in found
        for offset, part in (_parts(piece, tokens) if count_tokens(piece) > tokens else [(0, piece)])
    ]


class Topic(Frozen):
    about: str
    date: dt.date | None = None


@builtin(Topic, read_only=True)
def facts_at(arguments: Topic, situation: Situation) -> ToolResult:
    """Look up a subject or attribute on a date, and before and after."""
    scope = situation.stores.scope
    # At the day's end, so that a change on that day counts.
    time = scope.local(dt.datetime.combine(arguments.date, dt.time.max)) if arguments.date else scope.now()
    timelines = situation.stores.ledger.mentioned(arguments.about, 8).values()
    topics = [held for facts in timelines if (held := [fact for fact in facts if not (fact.disputed or fact.archived)])]
    trusts = [weakest(fact.trust for fact in facts) for facts in topics]
    lines = [
        fence(describe_facts(facts, time, with_past=True), trust) for facts, trust in zip(topics, trusts, strict=True)
    ]
    return ToolResult(
        text="\n".join([f"As of {time:%Y-%m-%d}:", *lines]) if lines else "No fact is kept on that. Search memory.",
        trust=weakest(["agent", *trusts]),
        sources=tuple(source for facts in topics for fact in facts if fact.holds(time) for source in fact.sources),
    )
