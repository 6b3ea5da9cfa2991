"""`Turn`: one run of the cycle for a `Mind`, as a reply or as a stream of tokens, sync or async."""

import queue
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.types import Command

from wakeful.app.running_turns import RunningTurn
from wakeful.app.runtime import Runtime
from wakeful.cognition.types.attachments import Attachment
from wakeful.cognition.types.episodes import Trigger
from wakeful.cognition.types.errors import InvalidInput, ThreadBusy
from wakeful.cognition.types.limits import accept_name, accept_text
from wakeful.cognition.types.replies import Reply, Revised, Token
from wakeful.graphs.cycle.approvals import request_to_run
from wakeful.graphs.cycle.arrival import Arrival, read_arrival
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.llm.gateway import Audience
from wakeful.memory.db.checkpoints import checkpoint_thread
from wakeful.memory.db.scope import new_id
from wakeful.memory.stores.episodes import Episodes
from wakeful.memory.stores.leases import thread_lease
from wakeful.tools.base import Tool
from wakeful.tools.threads import in_thread, reporting, start

Event = Token | Revised | Reply


def message_arrival(
    text: str,
    thread: str,
    episode: str | None,
    attachments: Sequence[Attachment] = (),
    *,
    deliberate: bool = False,
    before: Sequence[BaseMessage] = (),
) -> Arrival:
    """The cycle's input for a user's message. `before` holds a client's system messages and earlier history."""
    episode = new_id() if episode is None else accept_name(episode, "episode")
    if not (attachments and isinstance(text, str)):
        accept_text(text, "message")
    message = HumanMessage(text, id=f"{episode}:message")
    return read_arrival([*before, message], thread, episode, attachments, deliberate=deliberate)


def background_arrival(trigger: Trigger, episode: str | None = None) -> Arrival:
    episode = episode or new_id()
    return Arrival(trigger=trigger, message_id=f"{episode}:message", episode=episode)


def stored_arrival(episode: str, episodes: Episodes) -> Arrival:
    """The cycle's input for resuming a stored episode."""
    return Arrival(trigger=episodes.trigger(episode), message_id=episodes.message(episode).id, episode=episode)


def regeneration(episode: str, episodes: Episodes) -> Arrival:
    """The cycle's input for answering a stored episode's message again, in a new episode."""
    arrival = stored_arrival(accept_name(episode, "episode"), episodes)
    if arrival.trigger.in_background:
        raise InvalidInput(f"Episode {episode} is background work. Only a reply to a message can be regenerated.")
    if episodes.is_hosted(episode):
        raise InvalidInput(f"Episode {episode} ran inside an agent. Run that agent again from an earlier checkpoint.")
    return arrival.model_copy(update={"regenerate_as": new_id()})


class Turn:
    """One run of the cycle.

    With `resume`, a turn that waited for an approval continues from its checkpoint, if the approval has been decided.
    `tools` are a client's own, offered in this turn only. The turn raises `Paused` when `is_paused` returns True.
    """

    def __init__(
        self,
        runtime: Runtime,
        user: str,
        arrival: Arrival,
        *,
        resume: bool = False,
        is_paused: Callable[[], bool] = lambda: False,
        tools: Sequence[Tool] = (),
    ) -> None:
        self._tools = tools
        self._runtime = runtime
        self._user = user
        self._arrival = arrival
        self._resume = resume
        self._is_paused = is_paused
        self._episode = arrival.regenerate_as or arrival.episode or arrival.message_id
        self._config: RunnableConfig = {"configurable": {"thread_id": checkpoint_thread(user, self._episode)}}
        self._running = RunningTurn(user, self._episode)

    def ask(self, on_text: Audience | None = None, *, drafts: bool = False) -> Reply:
        """Run the turn. `on_text` gets the checked text as it comes, or with `drafts`, the unchecked text."""
        lease = thread_lease(self._user, self._arrival.trigger.thread, new_id())
        deps = replace(self._runtime.dependencies(self._user), holder=lease.holder, is_paused=self._is_paused)
        deps = replace(deps, gateway=replace(deps.gateway, stop=self._running.stop))
        if self._tools:
            acting = deps.settings.acting.under_a_host()
            toolbox = replace(deps.toolbox, tools=[*deps.toolbox.tools, *self._tools])
            deps = replace(deps, toolbox=toolbox, settings=deps.settings.model_copy(update={"acting": acting}))
        if on_text:
            deps = (
                replace(deps, audience=on_text) if drafts else replace(deps, reader=lambda chunk: on_text(chunk.text))
            )
        superseded = [stored.id for stored in deps.stores.episodes.unfinished(self._arrival.trigger.thread)]
        try:
            with self._runtime.running.including(self._running):
                self._runtime.cycle.invoke(self._input(), self._config, context=deps, durability="exit")
        finally:
            deps.stores.leases.release(lease)
            prune_checkpoints(self._runtime, self._user, [self._episode, *superseded])
        return deps.stores.episodes.reply(self._episode) or self._request_for_approval(deps)

    async def aask(self) -> Reply:
        return await in_thread(self.ask)

    def stream(self, *, drafts: bool) -> Iterator[Event]:
        """The turn runs on a background thread, so a slow or departed reader does not block the conversation."""
        parts: queue.SimpleQueue[Any] = queue.SimpleQueue()
        turn = start(lambda: self.ask(parts.put, drafts=drafts))
        turn.add_done_callback(parts.put)
        while (part := parts.get()) is not turn:
            yield from self._draft(part)
        yield from self._ending(turn.result(), drafts=drafts)

    async def astream(self, *, drafts: bool) -> AsyncIterator[Event]:
        async with aclosing(reporting(partial(self.ask, drafts=drafts))) as parts:
            async for part in parts:
                for event in self._ending(part, drafts=drafts) if isinstance(part, Reply) else self._draft(part):
                    yield event

    def _input(self) -> Any:
        """The command that resumes a checkpoint, or else the arrival.

        An earlier try is then replayed from the journal.
        """
        for waiting in self._runtime.cycle.get_state(self._config).interrupts if self._resume else ():
            status = self._runtime.stores(self._user).approvals.get(waiting.value["id"]).status
            if status != "pending":
                return Command(resume="yes" if status == "approved" else "no")
        return {"arrival": self._arrival.model_dump(mode="json")}

    def _request_for_approval(self, deps: Dependencies) -> Reply:
        episode = self._episode
        for approval in deps.stores.approvals.pending_calls(episode):
            text, warnings = request_to_run(approval, deps), deps.stores.episodes.trace(episode).warnings
            return Reply(text=text, outcome="awaiting_approval", episode=episode, approval=approval, warnings=warnings)
        raise ThreadBusy(f"Someone else has just answered for episode {episode}. Ask again with its id.")

    def _draft(self, part: str | None) -> Iterator[Event]:
        if part:
            self._running.shown += part
            yield Token(text=str(part))
        elif part is None and self._running.shown:
            self._running.shown = ""
            yield Revised(reason="the model is writing it again")

    def _ending(self, reply: Reply, *, drafts: bool) -> Iterator[Event]:
        """Yield the last events, so that the tokens since the last `Revised` add up to the reply's text."""
        if not (drafts or reply.text.startswith(self._running.shown)):  # the turn waits for approval, or was cancelled
            reply = reply.model_copy(update={"text": self._running.shown + reply.text})
        elif not reply.text.startswith(self._running.shown):
            self._running.shown = ""
            yield Revised(reason="the draft was not sent")
        if rest := reply.text[len(self._running.shown) :]:
            yield Token(text=rest)
        yield reply


def prune_checkpoints(runtime: Runtime, user: str, episodes: Iterable[str]) -> None:
    """Delete these episodes' checkpoints, unless they wait for an approval. The conversation is in the records."""
    waiting = {approval.episode for approval in runtime.stores(user).approvals.pending_calls()}
    for episode in set(episodes) - waiting:
        runtime.checkpoints.delete_thread(checkpoint_thread(user, episode))
