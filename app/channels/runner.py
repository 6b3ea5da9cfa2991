"""Runs the channels for `wakeful daemon` and the service. A lease ensures that only one process runs each channel."""

import asyncio
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing, suppress
from functools import partial
from weakref import WeakValueDictionary

from wakeful.app.channels.base import Channel, Incoming
from wakeful.app.channels.conversation import Conversation, Shared
from wakeful.app.channels.intake import Intake
from wakeful.app.channels.retries import Retries
from wakeful.app.channels.sender import Sender
from wakeful.app.runtime import Runtime
from wakeful.cognition.types.errors import WakefulError
from wakeful.memory.db.scope import new_id
from wakeful.memory.stores.leases import Lease
from wakeful.memory.stores.pairings import Chat, chats_with_messages, chats_with_notices
from wakeful.tools.threads import start

LOOK_SECONDS = 1.0
"""How often the store is asked which chats have new notices, or whether the lease has come free."""
GRACE_SECONDS = 5
"""How long running turns and sends get at shutdown. Interrupted work resumes at the next start."""
SECONDS_AFTER_A_BUG = 30


def run_channels(
    runtime: Runtime, channels: Sequence[Channel], stop: threading.Event, on_error: Callable[[WakefulError], None]
) -> None:
    """Carry messages until `stop` is set, and then close the channels."""

    async def run() -> None:
        stopped = asyncio.wrap_future(start(stop.wait))
        await asyncio.gather(*(_Runner(runtime, channel, Retries(on_error)).run(stopped) for channel in channels))

    if channels:
        asyncio.run(run())


class _Runner:
    def __init__(self, runtime: Runtime, channel: Channel, retries: Retries) -> None:
        self._shared = Shared(runtime, channel, retries, Sender(channel))
        self._home, self._channel, self._retries = runtime.home, channel, retries
        self._lease = Lease("", f"channel:{channel.name}", new_id())
        self._intake = Intake(runtime, channel.name)
        self._unstored: deque[Incoming] = deque()
        self._arrived = asyncio.Event()
        self._tasks: dict[object, asyncio.Task[None]] = {}
        self._conversations: WeakValueDictionary[Chat, Conversation] = WeakValueDictionary()

    async def run(self, stopped: Awaitable[object]) -> None:
        async with aclosing(self._channel):
            looking = asyncio.create_task(self._keep_polling())
            await stopped
            looking.cancel()
            await self._stop_tasks()
            await asyncio.to_thread(self._home.leases.release, self._lease)

    async def _keep_polling(self) -> None:
        while True:
            self._arrived.clear()
            await self._guarded(self._poll)
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_SECONDS):
                    await self._arrived.wait()

    async def _poll(self) -> None:
        """Take or renew the channel's lease, and start a task for each chat that has messages or notices waiting."""
        is_ours, with_messages, with_notices = await self._retries.store(self._read)
        if not is_ours:
            await self._stop_tasks()
            return
        self._keep_running("receive", self._receive)
        for chat in with_messages:
            self._keep_running(("messages", chat), self._conversation(chat).answer_messages)
        for chat in with_notices:
            self._keep_running(("notices", chat), self._conversation(chat).send_notices)

    def _read(self) -> tuple[bool, list[Chat], list[Chat]]:
        db, name = self._home.db, self._channel.name
        if not self._home.leases.take(self._lease):
            return False, [], []
        return True, chats_with_messages(db, name), chats_with_notices(db, name)

    async def _receive(self) -> None:
        """Receive and store messages.

        Each batch is stored in full before the next call, which confirms it to the channel.
        """
        while True:
            if not self._unstored:
                self._unstored.extend(await self._retries.call(self._channel.receive))
            async with self._shared.storing:
                while self._unstored:
                    await self._guarded(partial(self._take, self._unstored[0]), pause=0)
                    self._unstored.popleft()
            self._arrived.set()

    async def _take(self, incoming: Incoming) -> None:
        shown = await self._retries.store(partial(self._intake.take, incoming))
        if shown and incoming.press:
            self._keep_running(
                incoming.id, partial(self._shared.sender.acknowledge, incoming.chat, incoming.press, shown)
            )

    def _conversation(self, chat: Chat) -> Conversation:
        """The chat's `Conversation`. It is weakly cached, so it lives for as long as one of its tasks does."""
        return self._conversations.get(chat) or self._conversations.setdefault(chat, Conversation(chat, self._shared))

    def _keep_running(self, key: object, work: Callable[[], Awaitable[None]]) -> None:
        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(self._guarded(work))
            self._tasks[key].add_done_callback(lambda _: self._tasks.pop(key))

    async def _guarded(self, work: Callable[[], Awaitable[None]], pause: float = SECONDS_AFTER_A_BUG) -> None:
        try:
            await work()
        except Exception as error:  # noqa: BLE001 (reported, and the other chats go on)
            self._retries.report(error)
            await asyncio.sleep(pause)

    async def _stop_tasks(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)
        if self._shared.finishing:
            for unfinished in (await asyncio.wait(self._shared.finishing, timeout=GRACE_SECONDS))[1]:
                unfinished.cancel()
