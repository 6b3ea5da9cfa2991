"""Sends to a channel within its rate limits."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from wakeful.app.channels.base import Channel, ChannelError, Press, SlowDown

TYPING_SECONDS = 4.5
"""How often the typing indicator is renewed."""


class Sender:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._free_at = 0.0
        self._chats_free_at: dict[str, float] = {}

    async def wait_for_turn(self, chat: str | None = None) -> None:
        """Wait until the rate limit allows another call, and with `chat`, another message to that chat."""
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
        """Make a call that is not worth a retry, such as the typing indicator. The next send reports any outage."""
        await self.wait_for_turn()
        with suppress(ChannelError):
            await self._with_rate_limit(call())

    async def _with_rate_limit(self, call: Awaitable[None]) -> None:
        """If the channel asks for a pause, pause every chat, since it does not say which limit was hit."""
        try:
            await call
        except SlowDown as pause:
            self._free_at = max(self._free_at, time.monotonic() + pause.seconds)
            raise
