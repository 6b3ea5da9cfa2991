"""The thread as the prompt shows it: its messages and replies, with each turn's tool calls and their results."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from wakeful.cognition.rules.fences import clip_fenced, fence, left_out
from wakeful.cognition.types.calls import ToolEvent, ToolResult
from wakeful.cognition.types.erasure import ERASED
from wakeful.cognition.types.limits import clip, count_tokens
from wakeful.cognition.types.records import MAX_HISTORY, NOTICE, Record
from wakeful.cognition.types.trust import ASSISTANT, UNTRUSTED_TURNS, USER
from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.attachments import with_attachments, with_tool_pictures
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.llm.messages import tool_message
from wakeful.graphs.llm.request import message_tokens
from wakeful.memory.stores.attachments import Attachments
from wakeful.memory.stores.replay import TAINTED

RESULT_TOKENS = 600
ARGUMENT_TOKENS = 200
SMALLEST_BUDGET = 512
NOT_APPROVED = ToolResult(text="Not run: the user did not approve it.", status="not_run")
DROPPED = "This conversation has outgrown the model's history, so its oldest messages have left it. All is stored."
SHORTENED = "An earlier message is too long for the model's history, so it was shown only in part. All is stored."


@dataclass(frozen=True)
class Shown:
    """One record as prompt messages. For a reply, these are its turn's tool calls and results, and then its text."""

    record: Record
    messages: list[BaseMessage]
    is_shortened: bool = False
    is_untrusted: bool = False
    attached: Sequence[str] = ()
    """The ids of the attachments that it shows."""

    @property
    def tokens(self) -> int:
        return sum(map(message_tokens, self.messages))


def read_history(message: Record, deps: Dependencies) -> tuple[list[Shown], bool]:
    """The history to show before a message, and whether the thread has older messages.

    The history grows until it fills the token budget, and then its older half is dropped at once. So the start of the
    prompt stays the same for many turns, and the provider's prompt cache keeps working.
    """
    records, bookmarks, log = deps.stores.records, deps.stores.state, deps.log
    thread, budget = message.thread or "", _budget(deps)
    start, end = bookmarks.history_start(thread), records.seqs([message.id])[message.id]
    is_old = end < start  # an old message, no longer in the history, is being answered again
    found = records.conversation(thread, start=0 if is_old else start, end=end, limit=MAX_HISTORY + 1)
    seqs = {record.id: seq for seq, record in found.items()}
    whole = show([record for record in found.values() if record.text], deps)
    kept = _newer_part(whole, budget)
    if len(kept) < len(whole) and not is_old:
        bookmarks.set_history_start(thread, seqs[kept[0].record.id] if kept else end)
        log.warn(DROPPED if budget else None)
    if any(each.is_shortened for each in kept):
        log.warn(SHORTENED)
    return kept, len(kept) < len(whole) or (start > 0 and not is_old)


def show(history: Sequence[Record], deps: Dependencies) -> list[Shown]:
    """Turn records into prompt messages.

    Untrusted text is shown for `UNTRUSTED_TURNS` turns. A reply that only repeats such text is hidden together with it,
    and does not restart the count. Otherwise the taint would never end.
    """
    replies = [record for record in history if record.speaker == ASSISTANT and record.source != NOTICE]
    stores, budget = deps.stores, _budget(deps)
    episodes = [record.episode for record in replies if record.episode]
    events = stores.journal.events(episodes)
    for rejected in stores.approvals.rejected_calls(episodes):  # the user may go on with "send it after all"
        call = rejected.call.model_copy(update={"id": rejected.id.zfill(9)})
        events[rejected.episode].append(ToolEvent(call=call, result=NOT_APPROVED))
    turns_left = sum(record.speaker == USER for record in history)
    marked = [record.episode or "" for record in replies if record.trust == "untrusted"]
    carrying_on = stores.records.sources(TAINTED, marked) if marked else {}
    attached = stores.attachments.of([record for record in history if record.speaker == USER])
    last_sent_with = {file.id: message for message, files in attached.items() for file in files}
    shown, is_recent = [], False
    for record in history:
        turns_left -= record.speaker == USER
        calls = events[record.episode or ""] if record.speaker == ASSISTANT else []
        if _is_untrusted(record, calls) and not carrying_on.get(record.episode or ""):
            is_recent = turns_left < UNTRUSTED_TURNS
        one = _show(record, calls, budget, is_recent=is_recent)
        if calls and not turns_left:  # pictures are costly, so only the last turn's tools still show theirs
            one = replace(one, messages=with_tool_pictures(one.messages, calls, stores.attachments))
        if files := [file for file in attached.get(record.id, ()) if last_sent_with[file.id] == record.id]:
            one = _with_files(one, files, budget, stores.attachments, is_recent=turns_left < UNTRUSTED_TURNS)
        shown.append(one)
    return shown


def _budget(deps: Dependencies) -> int:
    """The tokens that history may take, which is fewer if the tool schemas are large.

    History must be cut here and not later in the gateway, because recall skips the records that this module shows.
    """
    left = deps.gateway.context("act") - count_tokens(json.dumps(deps.toolbox.schemas()))
    return min(deps.gateway.history_tokens(), max(left // 3, SMALLEST_BUDGET))


def _with_files(shown: Shown, files: Sequence[Record], budget: int, store: Attachments, *, is_recent: bool) -> Shown:
    (message,), ids = shown.messages, [record.id for record in files]
    if not is_recent:
        return replace(shown, messages=[HumanMessage(f"{message.text}\n\n{prompts.attachments_set_aside(ids)}")])
    message = with_attachments(message, files, budget // 3, store)
    return replace(shown, messages=[message], is_untrusted=True, attached=ids)


def _newer_part(history: list[Shown], budget: int) -> list[Shown]:
    """The newest history that fits. The last turn always stays, since the new message most likely refers to it."""
    sizes = [each.tokens for each in history]
    if sum(sizes) <= budget and len(history) <= MAX_HISTORY:
        return history
    starts = [at for at, each in enumerate(history) if each.record.speaker != ASSISTANT] if budget else []
    fitting = (at for at in starts if sum(sizes[at:]) <= budget // 2 and len(history) - at <= MAX_HISTORY // 2)
    return history[next(fitting, starts[-1]) :] if starts else []


def _is_untrusted(record: Record, events: Sequence[ToolEvent]) -> bool:
    return "untrusted" in (record.trust, *(event.result.trust for event in events))


def _show(record: Record, events: Sequence[ToolEvent], budget: int, *, is_recent: bool) -> Shown:
    is_untrusted = _is_untrusted(record, events)
    if is_untrusted and not is_recent:
        outputs = [id_ for event in events for id_ in event.result.sources if id_.startswith(f"{record.episode}:")]
        return Shown(record, [_said(record, prompts.set_aside([record.id, *outputs]))])
    text = clip(record.text, max(budget * 3 // 4, 50))
    is_shortened = text != record.text
    text = fence(text, record.trust) if record.trust == "untrusted" else text
    said = _said(record, text + left_out(record.id) * is_shortened)
    return Shown(record, [*_calls(events, min(RESULT_TOKENS, max(budget // 8, 50))), said], is_shortened, is_untrusted)


def _said(record: Record, text: str) -> BaseMessage:
    if record.source == NOTICE:
        return HumanMessage(prompts.notice(record.time, text))
    return AIMessage(text) if record.speaker == ASSISTANT else HumanMessage(text)


def _calls(events: Sequence[ToolEvent], tokens: int) -> Iterator[BaseMessage]:
    for event in (event for event in events if event.result.text != ERASED):
        call, result = event.call, event.result
        yield AIMessage("", tool_calls=[{"id": call.id, "name": call.name, "args": _shortened(call.arguments)}])
        text = clip_fenced(result.text, tokens)
        if text != result.text and len(result.sources) == 1 and result.sources[0] not in text:
            text += left_out(result.sources[0])
        yield tool_message(call, result.model_copy(update={"text": text}))


def _shortened(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: clip(each, ARGUMENT_TOKENS) if isinstance(each, str) else each for name, each in arguments.items()}
