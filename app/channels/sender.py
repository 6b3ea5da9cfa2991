"""Sends to a channel at the pace that it allows."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from wakeful.app.channels.base import Channel, ChannelError, Press, SlowDown

TYPING_SECONDS = 4.5
"""How often the sign is renewed."""


class Sender:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._free_at = 0.0
        self._chats_free_at: dict[str, float] = {}

    async def wait_for_turn(self, chat: str | None = None) -> None:
        """Wait until a call may be made, or with `chat`, until that may be sent a message."""
        while (wait := max(self._free_at, self._chats_free_at.get(chat or "", 0)) - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self._free_at = time.monotonic() + self._channel.pace

    async def send(self, chat: str, text: str, approval: str | None) -> None:
        """Call `wait_for_turn` first."""
        try:
            await self._with_rate_limit(self._channel.send(chat, text, approval))
        finally:
            self._chats_free_at[chat] = time.monotonic() + self._channel.chat_pace

    async def acknowledge(self, chat: str, press: Press, text: str) -> None:
        await self._best_effort(lambda: self._channel.acknowledge(chat, press, text))

    @asynccontextmanager
    async def typing(self, chat: str) -> AsyncIterator[None]:
        async def show() -> None:
            while True:
                await self._best_effort(lambda: self._channel.show_typing(chat))
                await asyncio.sleep(TYPING_SECONDS)

        showing = asyncio.create_task(show())
        try:
            yield
        finally:
            showing.cancel()

    async def _best_effort(self, call: Callable[[], Awaitable[None]]) -> None:
        """For what is of no use later. If the channel is down, the next message reports that."""
        await self.wait_for_turn()
        with suppress(ChannelError):
            await self._with_rate_limit(call())

    async def _with_rate_limit(self, call: Awaitable[None]) -> None:
        """A channel does not say whether its limit is for one chat, so all wait."""
        try:
            await call
        except SlowDown as pause:
            self._free_at = max(self._free_at, time.monotonic() + pause.seconds)
            raise
