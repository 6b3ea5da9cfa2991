"""The settings of the built-in sensors."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from wakeful.cognition.types.frozen import Frozen


def _variable(name: str) -> str:
    if not (name.isidentifier() and name.isascii()):
        raise ValueError('it takes the name of an environment variable, such as "MAIL_PASSWORD", and not the secret')
    if name.upper().startswith("WAKEFUL_"):
        raise ValueError("variables that begin with WAKEFUL_ are settings, so choose another name")
    return name


Variable = Annotated[str, AfterValidator(_variable)]
"""The name of the environment variable that holds a secret."""


class MailboxSettings(Frozen):
    host: str = Field(pattern=r"^[\w.:-]+$")
    username: str = Field(min_length=1)
    password_env: Variable
    folder: str = Field("INBOX", min_length=1)
    security: Literal["tls", "starttls", "none"] = "tls"
    port: int | None = Field(None, ge=1, le=65535)
    ca_file: Path | None = None
    minutes: float = Field(5, ge=0)


class CalendarSettings(Frozen):
    name: str | None = Field(None, pattern=r"^[^\n]{1,40}$")
    url: str | None = Field(None, pattern=r"(?i)^(https?|webcals?)://", repr=False)
    url_env: Variable | None = None
    path: Path | None = None
    minutes: float = Field(15, ge=0)

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if [self.url, self.url_env, self.path].count(None) != 2:
            raise ValueError("a calendar needs exactly one of url, url_env and path")
        return self


class SensorSettings(Frozen):
    enabled: bool = Field(True, description="Poll sensors in heartbeats.")
    folders: tuple[Path, ...] = Field((), description="Folders to watch. What is in them is untrusted.")
    feeds: tuple[str, ...] = Field((), description="RSS or Atom feeds to read.")
    feed_minutes: float = Field(30, ge=0, description="How long to wait between two readings of a feed.")
    mailboxes: tuple[MailboxSettings, ...] = Field((), description="IMAP mailboxes to read: see sensors.md.")
    calendars: tuple[CalendarSettings, ...] = Field((), description="ICS addresses or files: see sensors.md.")
