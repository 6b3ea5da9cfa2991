"""Runs one turn of the cycle for a `Mind`, and tells it as a stream of events."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, closing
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
        }
        self._shown = ""

    def ask(self) -> Reply:
        graph, _ = self._assembly.runnable()
        try:
            graph.invoke(self._input, **self._options)
        finally:
            self._tidy()
        return self._reply()

    async def aask(self) -> Reply:
        graph, _ = await asyncio.to_thread(self._assembly.runnable)
        try:
            await graph.ainvoke(self._input, **self._options)
        finally:
            await asyncio.to_thread(self._tidy)
        return await asyncio.to_thread(self._reply)

    def stream(self) -> Iterator[Event]:
        graph, _ = self._assembly.runnable()
        try:
            with closing(graph.stream(self._input, stream_mode="custom", **self._options)) as parts:  # type: ignore[type-var]
                for part in parts:
                    yield from self._draft(part)
        finally:
            self._tidy()
        yield from self._ending(self._reply())

    async def astream(self) -> AsyncIterator[Event]:
        graph, _ = await asyncio.to_thread(self._assembly.runnable)
        try:
            async with aclosing(graph.astream(self._input, stream_mode="custom", **self._options)) as parts:  # type: ignore[type-var]
                async for part in parts:
                    for event in self._draft(part):
                        yield event
        finally:
            await asyncio.to_thread(self._tidy)
        for event in self._ending(await asyncio.to_thread(self._reply)):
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
