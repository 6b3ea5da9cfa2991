"""Tells whether the user's own words back a tool call, and turns one that they do not back into a proposal."""

from collections.abc import Iterable

from wakeful.cognition.language.statements import forbids
from wakeful.cognition.language.words import sentences, words
from wakeful.cognition.rules.evidence import contains
from wakeful.cognition.types.calls import ToolCall, ToolResult
from wakeful.cognition.types.frozen import Frozen
from wakeful.tools.base import Situation


def backed(texts: Iterable[str], situation: Situation, *, whole_sentences: bool = False) -> bool:
    """Whether the texts may be stored without approval: the turn is not tainted, or the user's message has them.

    With `whole_sentences`, part of a sentence backs nothing: "mention Osprey" is part of "Never mention Osprey".
    """
    if not situation.needs_backing:
        return True
    said = "" if situation.background else situation.message.text
    if whole_sentences:
        own = [words(sentence) for sentence in sentences(said) if not sentence.endswith("?")]
        return all(words(text) in own for text in texts)
    plain = [sentence for sentence in sentences(said) if not forbids(sentence)]
    return all(any(contains(sentence, text) for sentence in plain) for text in texts)


def propose(tool: str, arguments: Frozen, what: str, situation: Situation, reason: str = "") -> ToolResult:
    """Store the call as a proposal that waits for approval. `what` names it in messages, as in "rule"."""
    trace, book = situation.trace, situation.stores.approvals
    call = ToolCall(id="", name=tool, arguments=arguments.model_dump(mode="json"))
    if situation.background and book.was_rejected(call):
        return ToolResult(text=f"Not in force: the user has rejected this {what} before.", status="not_run")
    reason = reason or "the message does not say so"
    if situation.tainted:
        reason += ", and its turn had read untrusted text"
    id_ = book.propose(trace.episode, trace.thread, call, reason)
    situation.log.warn(
        f"{'An' if what[0] in 'aeiou' else 'A'} {what} was proposed. It is not in force until {id_} is approved."
    )
    text = f"Not in force: the {what} waits for the user's approval. They are asked for it, so do not ask yourself."
    return ToolResult(text=text, status="not_run")
