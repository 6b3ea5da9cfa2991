"""The built-in tools that read and write memory."""

import datetime as dt

from pydantic import Field

from wakeful.cognition.rules.evidence import NeedsApproval, Statement, Unsupported
from wakeful.cognition.rules.fences import fence, quoted
from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.skills import Procedure
from wakeful.cognition.types.timelines import told
from wakeful.cognition.types.trust import weakest
from wakeful.memory.stores.episodes import reply_id
from wakeful.tools.base import Situation, builtin
from wakeful.tools.builtin.proposals import propose, unbacked


class Search(Frozen):
    query: str


@builtin(Search, read_only=True)
def search_memory(arguments: Search, situation: Situation) -> ToolResult:
    """Search all that was ever said."""
    skip = [situation.message.id, *map(reply_id, situation.attempts)]
    hits = situation.stores.recall.search(arguments.query, 8, skip=skip).hits
    hits = situation.stores.ledger.marked([hit for hit in hits if hit.is_worth_showing])
    return ToolResult(
        text="\n".join(quoted(hit.shown, hit.trust, hit.time, hit.speaker) for hit in hits) or "Nothing was found.",
        trust=weakest(["agent", *(hit.trust for hit in hits)]),
        sources=tuple(hit.id for hit in hits),
    )


class Words(Frozen):
    text: str


@builtin(Words, foreground=True)
def forget(arguments: Words, situation: Situation) -> ToolResult:
    """Propose to erase all that holds these words."""
    erasure = situation.stores.erasure
    if situation.approved:
        return ToolResult(text=str(erasure.of_text(arguments.text)))
    count = len(erasure.of_text(arguments.text, dry_run=True).records)
    return propose(
        "forget", arguments, "erasure", situation, f"it erases for good, and would take {count:,} of the records"
    )


class Statements(Frozen):
    facts: list[Statement] = Field(min_length=1, max_length=20)


@builtin(Statements, bookkeeping=True)
def remember(arguments: Statements, situation: Situation) -> ToolResult:
    """Keep lasting facts that the user states or corrects. Reuse known names. Reply in the same message."""
    stores, lines, all_kept = situation.stores, [], True
    evidence = stores.records.get(situation.evidence)
    for statement in arguments.facts:
        try:
            fact, _ = stores.ledger.believe(statement, evidence, tainted=situation.tainted)
        except NeedsApproval:
            problem = propose("remember", Statements(facts=[statement]), "correction", situation).text
        except Unsupported as reason:
            problem = f"Not kept: {reason}."
        else:
            problem = _caveat(fact, statement)
        all_kept &= not problem
        lines.append(f"{statement.subject}, {statement.attribute}: {problem or 'Kept.'}")
    return ToolResult(text="\n".join(lines), status="ok" if all_kept else "failed")


def _caveat(fact: Fact | None, statement: Statement) -> str:
    if fact and fact.disputed:
        return "Kept only as a disputed claim: a better source says otherwise."
    if fact and fact.until and statement.since:
        return f"Kept as the past, until {fact.until:%Y-%m-%d}. If it holds now, leave `since` out."
    return ""


class Topic(Frozen):
    about: str = Field(description="A subject or attribute.")
    date: dt.date | None = None


@builtin(Topic, read_only=True)
def facts_at(arguments: Topic, situation: Situation) -> ToolResult:
    """Look up what was true on a date, and before and after."""
    scope = situation.stores.scope
    # At the day's end, so that a change on that day counts.
    time = scope.local(dt.datetime.combine(arguments.date, dt.time.max)) if arguments.date else scope.now()
    timelines = situation.stores.ledger.mentioned(arguments.about, 8).values()
    topics = [held for facts in timelines if (held := [fact for fact in facts if not (fact.disputed or fact.archived)])]
    trusts = [weakest(fact.trust for fact in facts) for facts in topics]
    lines = [fence(told(facts, time, with_past=True), trust) for facts, trust in zip(topics, trusts, strict=True)]
    return ToolResult(
        text="\n".join([f"As of {time:%Y-%m-%d}:", *lines]) if lines else "No fact is kept on that. Search memory.",
        trust=weakest(["agent", *trusts]),
        sources=tuple(source for facts in topics for fact in facts if fact.holds(time) for source in fact.sources),
    )


@builtin(Procedure, bookkeeping=True)
def learn_procedure(arguments: Procedure, situation: Situation) -> ToolResult:
    """Keep the steps of a task that will come up again."""
    if unbacked(filter(None, [arguments.name, arguments.when, *arguments.steps]), situation):
        return propose("learn_procedure", arguments, "skill", situation)
    if situation.stores.skills.learn(arguments, "agent", [situation.message.id]):
        return ToolResult(text="Kept.")
    return ToolResult(
        text="Not kept: the user wrote the skill of that name, so only they can change it.", status="failed"
    )
