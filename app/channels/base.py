"""What a channel must do, what it receives, and how it fails."""

from collections.abc import Sequence
from typing import Protocol

from wakeful.cognition.types.errors import WakefulError
from wakeful.cognition.types.frozen import Frozen

THREAD = "main"
"""The thread that holds a chat's messages. Notices are added to it too, so that the user can reply to them."""


class File(Frozen):
    id: str
    """What `Channel.download` needs."""
    name: str


class Press(Frozen):
    """A press on one of an approval's buttons."""

    approval: str
    approves: bool
    handle: str
    """What `Channel.acknowledge` needs."""


class Incoming(Frozen):
    """One thing that a person has done in their private chat with the bot."""

    id: str
    """Unique within the chat, and unchanged if the channel delivers the message again."""
    chat: str
    sender: str = ""
    time: float = 0
    """When it was sent, in seconds, by the channel's clock."""
    text: str = ""
    """The person's own words, and nobody else's."""
    forwarded: str = ""
    """Forwarded or quoted text, which someone else wrote."""
    replied_to: str = ""
    """The text of the earlier message that it answers."""
    files: tuple[File, ...] = ()
    continues: bool = False
    """It may belong with the message before, as a forward does with its comment, or a picture with its album."""
    press: Press | None = None
    answer: str = ""
    """What to say in place of running a turn, such as that voice messages are not read."""


class ChannelError(WakefulError):
    """The channel cannot be used now. The call is tried again. The message must hold no secret."""


class SlowDown(ChannelError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"The channel asks for a pause of {seconds:g} s.")
        self.seconds = seconds


class Refused(ChannelError):
    """The channel will never accept this call."""


class Blocked(Refused):
    """The chat accepts no messages from the bot."""


class Channel(Protocol):
    """Its methods raise only `ChannelError`. Pairing, queueing, splitting, pacing and retries are not its job."""

    name: str
    limit: int
    """The longest message, in UTF-16 units."""
    chat_pace: float
    """Seconds between two messages to one chat."""
    pace: float
    """Seconds between any two calls."""

    async def receive(self) -> Sequence[Incoming]:
        """Long-poll for new messages from private chats. Calling again confirms that the last batch has been stored."""

    async def send(self, chat: str, text: str, approval: str | None) -> None:
        """Send plain text. With an approval's id, add a button that approves it and one that rejects it."""

    async def show_typing(self, chat: str) -> None: ...

    async def acknowledge(self, chat: str, press: Press, text: str) -> None:
        """Show the result of a button press, and remove the buttons."""

    async def download(self, file: File) -> bytes: ...

    async def link(self, code: str | None) -> str:
        """An address that opens the chat with the bot, and sends it the pairing code if there is one."""

    async def aclose(self) -> None: ...
