"""Runs one turn of the cycle for a `Mind`, and tells it as a stream of events."""

import asyncio
import queue
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage
from langgraph.types import Command

from wakeful.app.runtime import Runtime
from wakeful.cognition.types.errors import ThreadBusy
from wakeful.cognition.types.limits import accept_name, accept_text
from wakeful.cognition.types.replies import Reply, Revised, Token
from wakeful.graphs.cycle.state import Context
from wakeful.graphs.runs import OWN_TURN, OwnTurn
from wakeful.memory.db.checkpoints import checkpoint_thread
from wakeful.memory.db.scope import new_id
from wakeful.memory.home import Stores
from wakeful.memory.stores.leases import thread_lease
from wakeful.tools.threads import start

Event = Token | Revised | Reply


class Turn:
    """`answered` names an approval that has just been decided, so that the turn resumes where it paused.

    `before` are a host's system messages, and earlier messages that may not be stored yet.
    """

    def __init__(
        self,
        runtime: Runtime,
        stores: Stores,
        text: str,
        thread: str,
        episode: str | None,
        *,
        drafts: bool = False,
        deliberate: bool = False,
        background: bool = False,
        answered: str | None = None,
        before: Sequence[BaseMessage] = (),
    ) -> None:
        self._runtime = runtime
        self._stores = stores
        self._episode = new_id() if episode is None else accept_name(episode, "episode")
        self._message = HumanMessage(accept_text(text, "message"), id=f"{self._episode}:message")
        self._thread = accept_name(thread, "thread")
        self._answered = answered
        self._before = before
        self._lease = thread_lease(stores.scope.user, thread, new_id())
        user = stores.scope.user
        context = Context(user=user, thread=thread, episode=self._episode, drafts=drafts, deliberate=deliberate)
        self._own = OwnTurn(runtime.faculties, context, self._lease.holder, background)
        self._options: dict[str, Any] = {
            "config": {"configurable": {"thread_id": checkpoint_thread(user, self._episode), OWN_TURN: self._own}},
            "context": Context(user=user),  # all that a graph which a tool runs should inherit
            "durability": "exit",
        }
        self._ending_episodes = [self._episode]
        self._shown = ""

    def ask(self, on_part: Callable[[Any], None] | None = None) -> Reply:
        """A graph that streams runs its nodes on other threads, which is slower and where Ctrl-C cannot reach."""
        graph, given = self._prepare()
        try:
            if on_part is None:
                graph.invoke(given, **self._options)
            else:
                for part in graph.stream(given, stream_mode="custom", **self._options):
                    on_part(part)
        finally:
            self._tidy()
        return self._reply()

    async def aask(self, on_part: Callable[[Any], None] | None = None) -> Reply:
        graph, given = await asyncio.to_thread(self._prepare)
        try:
            if on_part is None:
                await graph.ainvoke(given, **self._options)
            else:
                async for part in graph.astream(given, stream_mode="custom", **self._options):
                    on_part(part)
        finally:
            await asyncio.to_thread(self._tidy)
        return await asyncio.to_thread(self._reply)

    def stream(self) -> Iterator[Event]:
        """The turn runs by itself, so a reader who is slow or walks away does not hold its thread."""
        parts: queue.SimpleQueue[Any] = queue.SimpleQueue()
        turn = start(lambda: self.ask(parts.put))
        turn.add_done_callback(parts.put)
        while (part := parts.get()) is not turn:
            yield from self._draft(part)
        yield from self._ending(turn.result())

    async def astream(self) -> AsyncIterator[Event]:
        parts: asyncio.Queue[Any] = asyncio.Queue()
        turn = asyncio.create_task(self.aask(parts.put_nowait))
        turn.add_done_callback(parts.put_nowait)
        try:
            while (part := await parts.get()) is not turn:
                for event in self._draft(part):
                    yield event
        finally:
            turn.cancel()
            await asyncio.gather(turn, return_exceptions=True)
        for event in self._ending(turn.result()):
            yield event

    def _draft(self, part: Any) -> Iterator[Event]:
        match part:
            case {"draft": str(text)}:
                self._shown += text
                yield Token(text=text)
            case {"draft": None} if self._shown:
                self._shown = ""
                yield Revised(reason="the model is writing it again")

    def _ending(self, reply: Reply) -> Iterator[Event]:
        """Make the tokens that stand add up to the reply."""
        if not reply.text.startswith(self._shown):
            self._shown = ""
            yield Revised(reason="the draft was not sent")
        if rest := reply.text[len(self._shown) :]:
            yield Token(text=rest)
        yield reply

    def _prepare(self) -> tuple[Any, Any]:
        """The graph and its input. With no checkpoint to resume, the message takes the turn up from the store."""
        graph, _ = self._runtime.runnable()
        self._ending_episodes += [stored.id for stored in self._stores.episodes.unfinished(self._thread)]
        paused_at = graph.get_state(self._options["config"]).interrupts if self._answered else ()
        if any(interrupt.value["id"] == self._answered for interrupt in paused_at):
            return graph, Command(resume="The answer is stored.")
        return graph, {"messages": [*self._before, self._message]}

    def _tidy(self) -> None:
        self._stores.leases.release(self._lease)
        prune_checkpoints(self._runtime, self._stores, self._ending_episodes)

    def _reply(self) -> Reply:
        stores = self._stores
        if reply := self._own.reply or stores.episodes.reply(self._episode):
            return reply
        for approval in stores.approvals.pending_calls(self._episode):
            text = f"I need your approval to run {approval.tool}: {approval.reason}."
            warnings = stores.episodes.trace(self._episode).warnings
            return Reply(
                text=text, outcome="awaiting_approval", episode=self._episode, approval=approval, warnings=warnings
            )
        raise ThreadBusy(f"Someone else has just answered for episode {self._episode}. Ask again with its id.")


def prune_checkpoints(runtime: Runtime, stores: Stores, episodes: Iterable[str]) -> None:
    """Records hold the conversation, so a checkpoint is kept only while its episode waits for approval."""
    paused = {approval.episode for approval in stores.approvals.pending_calls()}
    for episode in set(episodes) - paused:
        runtime.runnable()[1].delete_thread(checkpoint_thread(stores.scope.user, episode))
