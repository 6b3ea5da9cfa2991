"""Consolidate: store the reply, the trace and what was learned in one transaction, and return the reply."""

from typing import Any

from langchain_core.messages import AIMessage, AIMessageChunk

from wakeful.cognition.attention.profile import used_in
from wakeful.cognition.rules.echoes import echoes
from wakeful.cognition.rules.verdicts import is_forbidden
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.json_values import strings
from wakeful.cognition.types.replies import Outcome, Reply
from wakeful.cognition.types.trace import Trace
from wakeful.cognition.types.trust import Trust
from wakeful.graphs.cycle.approvals import with_request
from wakeful.graphs.cycle.background import report
from wakeful.graphs.cycle.episodes import finish
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.runs import Update
from wakeful.memory.stores.episodes import reply_id
from wakeful.memory.stores.replay import TAINTED

_OUTCOMES: dict[str, Outcome] = {"answered": "answered", "asked": "asked", "silence": "answered"}


def consolidate(state: State, deps: Dependencies) -> Update:
    trace = state.trace()
    with deps.stores.transaction():
        reply = deps.stores.episodes.reply(state.episode) or _store(state, trace, deps)
    deps.announce("end", trace)
    account = reply.model_dump(mode="json", include={"episode", "outcome", "violations", "warnings"})
    about: dict[str, Any] = {"id": reply_id(reply.episode), "response_metadata": {"wakeful": account}}
    if state.released and deps.reader:
        deps.reader(AIMessageChunk(content=reply.text[len(state.released) :], chunk_position="last", **about))
    return {"messages": [AIMessage(reply.text, **about)]}


def _store(state: State, trace: Trace, deps: Dependencies) -> Reply:
    stores, in_background = deps.stores, state.trigger.in_background
    if state.finished:  # finished with no stored reply
        raise NotFound(f"Episode {state.episode} has been erased. Send the message again.")
    intent = state.intent if state.ignited else "silence"
    unmet = state.problems if intent != "pass_limit" else []
    # Sources are hidden if a judged rule guards a secret, since the judge checks only drafts.
    may_reveal = intent == "withheld" or any(rule.withholds and rule.judged for rule in state.rules)
    used = _used(state, deps)
    sources = list(dict.fromkeys([*state.sources, *(source for fact in used for source in fact.sources[-2:])]))
    shown = [] if may_reveal else stores.records.get(sources)
    draft = state.draft or state.released
    text = with_request(state, deps) if intent == "answered" and not in_background else draft
    is_untrusted = state.read_untrusted or (state.tainted and (text != draft or _echoes(state, deps)))
    reply = Reply(
        text=text,
        outcome=_OUTCOMES.get(intent, "refused"),
        episode=state.episode,
        violations=[verdict.violation() for verdict in unmet],
        sources=[record for record in shown if not is_forbidden(record.text, state.rules)],
        warnings=state.warnings,
    )
    trace.stop_reason = "revision_limit" if unmet and reply.outcome != "refused" else intent
    # Keep refusals, offline quotations and requests for approval out of recall, where they would mislead.
    listed = deps.has_model and reply.outcome != "refused" and not in_background and text == draft
    trust: Trust = "untrusted" if is_untrusted else "agent"
    finish(trace, reply, state.shown, deps, trust=trust, listed=listed)
    last_said = stores.jobs.last_said(state.trigger.job) if state.trigger.job else []
    stores.records.link("episode", state.episode, [state.message.id, *state.attached, *sources, *last_said])
    stores.profile.count_uses(used)
    stores.records.replace_replies([*map(reply_id, state.attempts)], reply_id(state.episode))
    if state.tainted_history and not state.read_untrusted:
        stores.records.link(TAINTED, state.episode, [reply_id(state.episode)])
    if in_background:
        report(state, reply, trust, deps)
    elif reply.outcome == "answered" and not state.read_untrusted:
        stores.associations.learn(state.episode, state.message, reply.text, reply.sources)
    stores.state.set_self_state(state.self_state)
    return reply


def _echoes(state: State, deps: Dependencies) -> bool:
    """Whether the reply or its calls repeat untrusted text from an earlier turn. If so, the reply is untrusted too."""
    shown = deps.stores.records.get(state.shown)
    untrusted = [record for record in shown if record.trust == "untrusted"]
    events = deps.stores.journal.events([record.episode for record in untrusted if record.episode]).values()
    theirs = [*(record.text for record in untrusted), *(event.result.text for each in events for event in each)]
    users = [record.text for record in shown if record.trust == "user"]
    return echoes(_written(state), "\n".join(theirs), "\n".join([*users, *map(str, state.profile)]))


def _written(state: State) -> str:
    return " ".join(strings([state.draft, *(event.call.arguments for event in state.results)]))


def _used(state: State, deps: Dependencies) -> list[Fact]:
    """The facts that the model was shown, and whose value its reply or its calls repeat."""
    bid = [source for seat in state.workspace if seat.bid.kind in ("fact", "preference") for source in seat.bid.sources]
    timelines = deps.stores.ledger.resting_on(bid).values() if bid else ()
    shown = [*state.profile, *(fact for facts in timelines for fact in facts if not fact.until)]
    return used_in(_written(state), shown)
