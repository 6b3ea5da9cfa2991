"""One paired chat. Its messages are answered in order, and its notices are sent without waiting for a turn."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from wakeful.app.channels import answers, parts
from wakeful.app.channels.base import Blocked, Channel, ChannelError, File, Refused
from wakeful.app.channels.intake import Queued
from wakeful.app.channels.parts import Part
from wakeful.app.channels.retries import Retries
from wakeful.app.channels.sender import Sender
from wakeful.app.runtime import Runtime
from wakeful.cognition.types.errors import WakefulError
from wakeful.memory.db.scope import new_id
from wakeful.memory.stores.chat_messages import Waiting
from wakeful.memory.stores.pairings import Chat

T = TypeVar("T")
GATHER_SECONDS = 0.5
"""How long a message waits for the rest of its album, or for the forward that it comments on."""
DOWNLOAD_TRIES = 4
UNSENT = "A message of mine could not be delivered here. `wakeful history` or `wakeful inbox` has it."


@dataclass(frozen=True)
class Shared:
    """What all the chats of a channel use."""

    runtime: Runtime
    channel: Channel
    retries: Retries
    sender: Sender
    storing: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held while a batch of incoming messages is stored, since they may be parts of one message."""
    finishing: set[asyncio.Future[Any]] = field(default_factory=set)
    """The running turns and sends, which get a grace period at shutdown."""


class Conversation:
    def __init__(self, chat: Chat, shared: Shared) -> None:
        self._chat = chat
        self._shared = shared
        self._deps = shared.runtime.dependencies(chat.user)
        self._stores = self._deps.stores
        self._store = shared.retries.store
        self._speaking = asyncio.Lock()

    async def answer_messages(self) -> None:
        queue, pairing = self._stores.chat_messages, self._chat.pairing
        while waiting := await self._next_message():
            message = Queued(**waiting.content)
            try:
                answer, sent = await self._answer(waiting.id, message), waiting.parts
            except Exception as error:  # noqa: BLE001 (the user is told, and one message cannot stop the chat)
                shown = error if isinstance(error, WakefulError) else self._shared.retries.report(error)
                answer, sent = await self._store(partial(answers.give_up, waiting.id, message, shown, self._stores)), 0
            await self._say(answer, sent, partial(queue.note_parts, waiting.id))
            await self._store(partial(queue.finish, waiting.id))
            if message.text.strip() == answers.UNPAIR:
                await self._store(partial(self._stores.pairings.remove, pairing))

    async def send_notices(self) -> None:
        book, pairing = self._stores.pairings, self._chat.pairing
        while found := await self._store(partial(book.next_notice, pairing)):
            notice, sent = found
            said = await self._store(partial(parts.of_notice, notice, pairing, self._deps))
            await self._say(said, sent, partial(book.note_sent, pairing, notice.id))
            await self._store(partial(book.note_sent, pairing, notice.id))

    async def _next_message(self) -> Waiting | None:
        if not await self._store(partial(self._stores.chat_messages.waiting, self._chat.pairing)):
            return None
        await asyncio.sleep(GATHER_SECONDS)
        async with self._shared.storing:  # only to wait until it is free
            pass
        return await self._store(partial(answers.next_message, self._chat.pairing, self._stores))

    async def _answer(self, id_: str, message: Queued) -> list[Part]:
        if ready := await self._store(partial(answers.quick_answer, id_, message, self._deps)):
            return ready
        async with self._shared.sender.typing(self._chat.address):
            files = [await self._download(file) for file in message.files]
            turn = partial(answers.answer_by_turn, id_, message, files, self._shared.runtime, self._chat.user)
            return await self._shielded(self._store(turn))

    async def _download(self, file: File) -> bytes:
        try:
            return await self._shared.retries.call(partial(self._shared.channel.download, file), DOWNLOAD_TRIES)
        except ChannelError as error:
            raise WakefulError(f"Cannot fetch {file.name}, so the message was not read. {error}") from None

    async def _say(self, said: Sequence[Part], sent: int, note: Callable[[int], None]) -> None:
        """Send the parts, skipping the first `sent`. After each one, `note` stores how many have been sent."""
        retries = self._shared.retries
        async with self._speaking:
            for count, part in enumerate(parts.fitted(said, self._shared.channel.limit)[sent:], sent + 1):
                try:
                    await retries.call(partial(self._send, part, partial(note, count)))
                except Blocked as error:
                    await self._give_up_on_chat(error)
                    return
                except Refused as error:
                    retries.report(error)
                    with suppress(Refused):
                        await retries.call(partial(self._send, Part(UNSENT), partial(note, count)))

    async def _send(self, part: Part, note: Callable[[], None]) -> None:
        async def send_and_note() -> None:
            if await self._store(partial(self._stores.pairings.has, self._chat.pairing)):
                await self._shared.sender.send(self._chat.address, part.text, part.approval)
                await self._store(note)

        await self._shared.sender.wait_for_turn(self._chat.address)
        await self._shielded(send_and_note())

    async def _give_up_on_chat(self, error: Blocked) -> None:
        stores, pairing = self._stores, self._chat.pairing
        text = f"The chat of pairing {pairing} gets nothing until it writes to the bot again. {error}"

        def block() -> bool:
            with stores.transaction():
                if is_news := stores.pairings.block(pairing):
                    stores.outbox.post(f"blocked:{new_id()}", "alarm", text, thread=None)
            return is_news

        if await self._store(block):
            self._shared.retries.report(Blocked(text))

    async def _shielded(self, work: Awaitable[T]) -> T:
        """Await work that must not be cancelled with its caller. At shutdown it gets a grace period."""
        task = asyncio.ensure_future(work)
        self._shared.finishing.add(task)
        task.add_done_callback(self._shared.finishing.discard)
        return await asyncio.shield(task)
