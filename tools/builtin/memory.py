"""The built-in tools that keep and erase memories."""

import textwrap
from functools import partial

from pydantic import Field

from wakeful.cognition.language.words import sentences
from wakeful.cognition.rules.evidence import NeedsApproval, Statement, Unsupported
from wakeful.cognition.rules.fences import fence
from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.erasure import Receipt
from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.skills import Procedure
from wakeful.cognition.types.trust import weakest
from wakeful.tools.base import Situation, ToolFailure, builtin
from wakeful.tools.builtin.proposals import backed, propose

BOOKKEEPING = ("trace", "unfinished turn", "journal entry", "approval")
"""Kinds of item that an erasure also removes, but that mean nothing to a user."""


class Words(Frozen):
    text: str


@builtin(Words, foreground=True)
def forget(arguments: Words, situation: Situation) -> ToolResult:
    """Propose to erase the sentences that hold these exact words."""
    erasure = situation.stores.erasure
    if situation.approved:
        receipt = erasure.of_text(arguments.text, sentences=True)
        situation.stores.scope.db.after_commit(partial(_erase_the_request, situation))  # so that others need not wait
        return ToolResult(text=str(receipt))
    preview = erasure.of_text(arguments.text, sentences=True, dry_run=True)
    touched = {item.id for item in preview.preview} - {situation.message.id}
    episode = situation.trace.episode
    if all(id_ == episode or id_.startswith(f"{episode}:") for id_ in touched):
        raise ToolFailure("Nothing else holds these words. Search memory for how it was put.")
    result = propose("forget", arguments, "erasure", situation, why_erasure_waits(preview))
    situation.log.warn(preview.facts_named.strip())
    # The request quotes the facts, so their records become sources of the reply, which is then erased with them.
    records = situation.stores.records.get(touched) if preview.facts_named else []
    trust = weakest(["agent", *(record.trust for record in records)])
    text = result.text + (preview.facts_named and fence(preview.facts_named, trust))
    return result.model_copy(update={"text": text, "trust": trust, "sources": tuple(r.id for r in records)})


def why_erasure_waits(preview: Receipt) -> str:
    counts = {kind: count for kind, count in preview.counts.items() if kind not in BOOKKEEPING}
    summary = preview.model_copy(update={"counts": counts}).summary
    return f"it erases for good, and would take {summary}.{preview.facts_named}".removesuffix(".")


def _erase_the_request(situation: Situation) -> None:
    """Erase "forget about my interview" too, since it reveals the interview. A longer message is kept."""
    stores, message = situation.stores, situation.message
    is_over = bool((stored := stores.episodes.get(situation.trace.episode)) and stored.finished)
    if is_over and len(sentences(message.text)) == 1 and stores.records.get([message.id]):
        stores.erasure.of_ids([message.id], dry_run=False)


class Statements(Frozen):
    facts: list[Statement] = Field(min_length=1, max_length=20)


def _facts_are_backed(arguments: Statements, situation: Situation) -> bool:
    stores = situation.stores
    evidence = stores.records.get(situation.evidence)
    try:
        for statement in arguments.facts:
            stores.ledger.weigh(statement, evidence, tainted=situation.needs_backing)
    except Unsupported:
        return False
    return True


@builtin(Statements, _facts_are_backed, bookkeeping=True)
def remember(arguments: Statements, situation: Situation) -> ToolResult:
    """Keep lasting facts that the user states or corrects. Reuse the names in your notes. Reply in the same message."""
    stores, lines, all_kept, has_caveat = situation.stores, [], True, False
    evidence = stores.records.get(situation.evidence)
    for statement in arguments.facts:
        try:
            fact, _ = stores.ledger.believe(statement, evidence, tainted=situation.needs_backing)
        except NeedsApproval:
            problem = propose("remember", Statements(facts=[statement]), "correction", situation).text
        except Unsupported as reason:
            problem = f"Not kept: {reason}."
        else:
            caveat = _caveat(fact, statement)
            has_caveat |= bool(caveat)
            all_kept &= not (fact and fact.disputed)
            named, done = fact or statement, "Ended." if statement.change == "end" else "Kept."
            lines.append(f"{named.subject}, {named.attribute}: {caveat or done}")
            continue
        all_kept = False
        lines.append(f"{statement.subject}, {statement.attribute} ({textwrap.shorten(statement.value, 60)}): {problem}")
    return ToolResult(text="\n".join(lines), status="ok" if all_kept else "failed", must_be_read=has_caveat)


def _caveat(fact: Fact | None, statement: Statement) -> str:
    if fact and fact.disputed:
        remedy = " Ask the user, unless they said it outright: then leave `inferred` out." * statement.inferred
        return f"Kept only as a disputed claim: a better source says otherwise.{remedy}"
    if fact and fact.until and statement.since:
        return f"Kept as the past, until {fact.until:%Y-%m-%d}. If it holds now, leave `since` out."
    return ""


def _skill_is_backed(arguments: Procedure, situation: Situation) -> bool:
    return backed(filter(None, [arguments.name, arguments.when, *arguments.steps]), situation)


@builtin(Procedure, _skill_is_backed, bookkeeping=True)
def learn_procedure(arguments: Procedure, situation: Situation) -> ToolResult:
    """Keep the steps of a task that will recur."""
    if not _skill_is_backed(arguments, situation):
        return propose("learn_procedure", arguments, "skill", situation)
    if situation.stores.skills.learn(arguments, "agent", [situation.message.id]):
        return ToolResult(text="Kept.")
    return ToolResult(
        text="Not kept: the user wrote the skill of that name, so only they can change it.", status="failed"
    )
