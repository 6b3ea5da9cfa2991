"""Turns a request into a turn of the mind: a new message, a regenerated reply, or the results of a client's tools."""

import asyncio
from collections.abc import Sequence

from langchain_core.messages import SystemMessage

from wakeful.app.mind import Mind
from wakeful.app.service.openai.client_tools import ClientTools
from wakeful.app.service.openai.history import Said, place
from wakeful.app.service.openai.request import Chat, Message
from wakeful.app.service.openai.response import Ending, Parts
from wakeful.app.turns import Turn, message_arrival, stored_arrival
from wakeful.cognition.rules.fences import fence
from wakeful.cognition.types.attachments import Attachment
from wakeful.cognition.types.limits import accept_text, within_limit
from wakeful.cognition.types.replies import Reply, Token
from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.arrival import ONLY_ATTACHMENTS, Arrival
from wakeful.memory.db.scope import new_id
from wakeful.memory.importers.attachments import accept_number
from wakeful.tools.base import Suspended


class ClientTurn:
    """`is_retry` says that the client is repeating a request whose answer it never got."""

    def __init__(self, chat: Chat, mind: Mind, thread: str | None, *, is_retry: bool) -> None:
        self._chat = chat
        self._mind = mind
        self._checks = [*filter(None, [chat.check])]
        self._thread = thread
        self._is_retry = is_retry
        self._stores = mind.runtime.stores(mind.user)
        self._tools = ClientTools(chat, {tool.name for tool in mind.runtime.list_tools()})

    async def run(self) -> Parts:
        arrival = await asyncio.to_thread(self._arrival)
        paid = await asyncio.to_thread(self._calls_paid, arrival)
        turn, streamed = Turn(self._mind.runtime, self._mind.user, arrival, tools=self._tools.tools), ""
        try:
            if self._chat.stream:
                async for event in turn.astream(drafts=False):
                    if isinstance(event, Reply):
                        reply = event
                    elif isinstance(event, Token):
                        streamed += event.text
                        yield event.text
            else:
                reply = await turn.aask()
        except Suspended:
            yield await asyncio.to_thread(self._handing_back, arrival, streamed, paid)
        else:
            yield await asyncio.to_thread(self._replying, arrival, reply, paid)

    def _arrival(self) -> Arrival:
        chat, stores = self._chat, self._stores
        if episode := self._tools.episode_answered(stores):
            return self._after_results(episode)
        *earlier, last = chat.spoken
        attachments = _attachments(last, chat.system)
        text = accept_text(last.parts.own if last.parts.own.strip() or not attachments else ONLY_ATTACHMENTS, "message")
        asked = Said(text, files=last.files)
        placed = place(_exchanges(earlier), asked, self._thread, stores, is_retry=self._is_retry)
        self._switch_branch(placed.left_behind, placed.followed)
        text = stores.episodes.message(placed.episode).text if placed.regenerate_as else text
        before = [*map(SystemMessage, self._instructions(last)), *placed.unseen]
        arrival = message_arrival(text, placed.thread, placed.episode, attachments, before=before)
        return arrival.model_copy(update={"regenerate_as": placed.regenerate_as, "checks": self._checks})

    def _after_results(self, episode: str) -> Arrival:
        """The arrival that resumes a turn with tool results. If the turn has already ended, it is regenerated."""
        stores = self._stores
        arrival, reply = stored_arrival(episode, stores.episodes), stores.episodes.reply(episode)
        if self._is_retry or not reply or reply.outcome == "cancelled":
            return arrival
        self._tools.answer_repeated_calls()
        self._switch_branch(stores.exchanges.after(episode), [episode])
        return arrival.model_copy(update={"regenerate_as": new_id(), "checks": self._checks})

    def _switch_branch(self, left: Sequence[str], followed: Sequence[str]) -> None:
        for waiting in {call.episode for call in self._stores.approvals.pending_calls()} & set(left):
            self._mind.cancel(waiting)  # or a yes in the new branch would approve it
        self._stores.exchanges.switch_branch(left, followed)

    def _instructions(self, last: Message) -> list[str]:
        parts = [message.parts for message in self._chat.system]
        told = [text for each in parts for text in (each.directions, each.own)]
        told += [last.parts.directions, last.parts.file_list and fence(last.parts.file_list, "untrusted")]
        told += [prompts.must_call([tool.name for tool in self._tools.tools])] * self._chat.must_call
        return [*filter(None, told)]

    def _calls_paid(self, arrival: Arrival) -> int:
        """How many of the episode's model calls an earlier response has reported."""
        stored = self._stores.episodes.get(arrival.regenerate_as or arrival.episode or "")
        is_handed_back = stored and not stored.finished and self._stores.episodes.is_hosted(stored.id)
        return len(self._mind.trace(stored.id).calls) if stored and is_handed_back else 0

    def _handing_back(self, arrival: Arrival, streamed: str, paid: int) -> Ending:
        episode, stores = arrival.regenerate_as or arrival.episode or "", self._stores
        stores.episodes.leave_to_host(episode)
        trace = self._mind.trace(episode)
        account = {"thread": arrival.trigger.thread, "episode": episode, "warnings": trace.warnings}
        return Ending(streamed, trace.calls[paid:], account, self._tools.waiting(episode, stores))

    def _replying(self, arrival: Arrival, reply: Reply, paid: int) -> Ending:
        text = "(That turn was cancelled.)" if reply.outcome == "cancelled" and not reply.text else reply.text
        if reply.approval and not self._mind.runtime.settings.acting.approve_in_chat:
            text += "\n\nAnswer in the console. A new message rejects it."
        self._stores.exchanges.note(reply.episode, [Said(arrival.trigger.text, [text]).digest])
        calls = self._mind.trace(reply.episode).calls[paid:] if reply.outcome != "cancelled" else []
        account = reply.model_dump(mode="json", exclude={"text", "sources"})
        return Ending(text, calls, {"thread": arrival.trigger.thread, **account})


def _attachments(last: Message, system: Sequence[Message]) -> list[Attachment]:
    """The message's files, and the documents that the client has pasted into it or into a system message."""
    pasted = [message.parts for message in (*system, last) if message.parts.document]
    found = [*last.attachments(), *(Attachment(name=p.name, text=within_limit(p.document, "document")) for p in pasted)]
    accept_number(len(found))
    return found


def _exchanges(messages: Sequence[Message]) -> list[Said]:
    """Group messages into exchanges. Text beside an assistant's tool calls does not count as a reply."""
    found: list[Said] = []
    for message in messages:
        if message.role == "user":
            has_more = message.files or message.parts.document
            if text := message.parts.own.strip() or (ONLY_ATTACHMENTS if has_more else ""):
                found.append(Said(text))
        elif message.role == "assistant" and not message.tool_calls and (text := message.text.strip()):
            found = found or [Said("")]
            found[-1].replies.append(text)
    return found
