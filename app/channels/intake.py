"""Handles each incoming message: it pairs a chat, is queued for an answer, or is dropped unread."""

from collections.abc import Sequence

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from wakeful.app.channels.base import THREAD, Incoming, Press
from wakeful.app.runtime import Runtime
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.graphs.cycle.background import late_reply_notice_id
from wakeful.memory.db.digests import digest
from wakeful.memory.home import Stores
from wakeful.memory.stores.credentials import owner, revoke
from wakeful.memory.stores.pairings import Chat, find_chat, read_code

GUESSES = RateLimitItemPerMinute(5, 15)
"""How many codes one chat may try in 15 minutes."""
NOT_PAIRED = "This chat is not paired, so nothing was done."


class Queued(Incoming):
    pending: tuple[str, ...] = ()
    """The ids of the approvals that were pending when it arrived. A "yes" can approve only these."""
    is_whole: bool = False
    """The messages that continue it have been joined to it, and its turn may have begun."""


class Intake:
    def __init__(self, runtime: Runtime, channel: str) -> None:
        self._runtime = runtime
        self._channel = channel
        self._guesses = FixedWindowRateLimiter(MemoryStorage())

    def take(self, incoming: Incoming) -> str | None:
        """Queue a new message from a paired chat. For a button press, return the text to show at once."""
        chat = find_chat(self._runtime.home.db, self._channel, incoming.chat)
        if chat is None:
            self._pair(incoming)
            return NOT_PAIRED if incoming.press else None
        stores = self._runtime.stores(chat.user)
        with stores.transaction():
            if stores.chat_messages.has(self._id(incoming)):
                return None
            stores.pairings.unblock(chat.pairing)
            if incoming.press:
                return self._take_press(incoming, incoming.press, chat, stores)
            self._queue(incoming, chat, stores, self._id(incoming))
        return None

    def _pair(self, incoming: Incoming) -> None:
        """Pair the chat if the message is a valid code. A wrong one gets no answer, so a stranger learns nothing."""
        code = read_code(incoming.text.removeprefix("/start"))
        if not (code and self._guesses.hit(GUESSES, incoming.chat)):
            return
        if user := owner(self._runtime.home.db, "pairing", code):
            stores = self._runtime.stores(user)
            with stores.transaction():  # so that no kill can use the code up and pair nothing
                if revoke(stores.scope.db, code):
                    chat = stores.pairings.add(self._channel, incoming.chat, incoming.sender)
                    self._queue(Incoming(id=incoming.id, chat=incoming.chat, text="/help"), chat, stores, None)

    def _take_press(self, incoming: Incoming, press: Press, chat: Chat, stores: Stores) -> str:
        try:
            approval = stores.approvals.get(press.approval)
        except (NotFound, InvalidInput):
            return "That request is not yours, or no longer exists. Nothing was done."
        if approval.status == "expired":
            return "That request has expired. Ask for it again."
        earlier = _queued_answer(
            [Queued(**each.content) for each in stores.chat_messages.waiting(chat.pairing)], approval.id
        )
        if (status := earlier or approval.status) != "pending":
            return f"That request was already {status}."
        self._queue(incoming, chat, stores, approval.episode if approval.kind == "call" else None)
        return "Approved." if press.approves else "Rejected."

    def _queue(self, incoming: Incoming, chat: Chat, stores: Stores, episode: str | None) -> None:
        """If `episode` is given, its reply answers this message, so the chat is not sent that reply as a notice too."""
        pending = tuple(each.id for each in stores.approvals.pending() if each.thread == THREAD)
        content = Queued(**dict(incoming), pending=pending).model_dump(mode="json")
        covers = late_reply_notice_id(episode) if episode else None
        stores.chat_messages.add(chat.pairing, self._id(incoming), content, covers)

    def _id(self, incoming: Incoming) -> str:
        """The message's id in the queue. It is also its episode's id, so handling it twice runs only one turn."""
        return f"{self._channel}-{digest(f'{incoming.chat}:{incoming.id}', 10)}"


def _queued_answer(queued: Sequence[Queued], approval: str) -> str | None:
    """The answer to the approval that is in the queue already."""
    presses = (each.press for each in queued if each.press and each.press.approval == approval)
    return next(("approved" if press.approves else "rejected" for press in presses), None)
