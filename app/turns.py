"""Runs one turn of the cycle for a `Mind`, and tells it as a stream of events."""

import asyncio
import json
import queue
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any

from langchain_core.messages import HumanMessage

from wakeful.app.assembly import Assembly
from wakeful.cognition.errors import StoreError
from wakeful.cognition.limits import accept_name, accept_text
from wakeful.cognition.replies import Reply, Revised, Token
from wakeful.graphs.nodes import HOLDER
from wakeful.graphs.state import Context
from wakeful.memory.home import Stores
from wakeful.memory.leases import thread_lease
from wakeful.memory.scope import new_id
from wakeful.tools.steps import start

Event = Token | Revised | Reply


class Turn:
    def __init__(
        self, assembly: Assembly, stores: Stores, text: str, thread: str, episode: str | None, *, drafts: bool = False
    ) -> None:
        self._assembly = assembly
        self._stores = stores
        self._episode = new_id() if episode is None else accept_name(episode, "episode")
        self._input = {"messages": [HumanMessage(accept_text(text, "message"), id=f"{self._episode}:message")]}
        user = stores.scope.user
        self._lease = thread_lease(user, accept_name(thread, "thread"), new_id())
        # Records hold the conversation, so a checkpoint is of use only to its own episode.
        self._checkpoint = json.dumps([user, self._episode])
        self._options: dict[str, Any] = {
            "config": {"configurable": {"thread_id": self._checkpoint, HOLDER: self._lease.holder}},
            "context": Context(user=user, thread=thread, episode=self._episode, drafts=drafts),
            "durability": "exit",
            "stream_mode": "custom" if drafts else "values",
        }
        self._shown = ""

    def ask(self, on_part: Callable[[Any], None] = lambda part: None) -> Reply:
        graph, _ = self._assembly.runnable()
        try:
            for part in graph.stream(self._input, **self._options):
                on_part(part)
        finally:
            self._tidy()
        return self._reply()

    async def aask(self, on_part: Callable[[Any], None] = lambda part: None) -> Reply:
        graph, _ = await asyncio.to_thread(self._assembly.runnable)
        try:
            async for part in graph.astream(self._input, **self._options):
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

    def _tidy(self) -> None:
        self._stores.leases.release(self._lease)
        self._assembly.runnable()[1].delete_thread(self._checkpoint)

    def _reply(self) -> Reply:
        if reply := self._stores.episodes.reply(self._episode):
            return reply
        raise StoreError(f"Episode {self._episode} ended with no stored reply. Ask again with its id.")
