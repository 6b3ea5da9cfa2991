"""The pictures and documents that come with a message."""

from pydantic import Field

from wakeful.cognition.types.frozen import Frozen

MAX_ATTACHMENTS = 10
MAX_FILE_BYTES = 20_000_000


class Picture(Frozen):
    media_type: str
    base64: str = Field(repr=False)

    def block(self) -> dict[str, str]:
        """As a part of a LangChain message."""
        return {"type": "image", "base64": self.base64, "mime_type": self.media_type}


class Attachment(Frozen):
    """A file that has been read. It is stored as an untrusted record."""

    name: str
    text: str
    """A document's text, or a picture's caption."""
    picture: Picture | None = None
    warnings: tuple[str, ...] = ()
    """What could not be read of it."""
