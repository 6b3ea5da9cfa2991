"""The settings of the built-in sensors."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from wakeful.cognition.types.frozen import Frozen


def _variable(name: str) -> str:
    if not (name.isidentifier() and name.isascii()):
        raise ValueError('it takes the name of an environment variable, such as "MAIL_PASSWORD", and not the secret')
    if name.upper().startswith("WAKEFUL_"):
        raise ValueError("variables that begin with WAKEFUL_ are settings, so choose another name")
    return name


def _host(host: str) -> str:
    if not re.fullmatch(r"[\w.-]+|[\da-fA-F]*(:[\da-fA-F]*){2,}", host):
        raise ValueError('it takes a name such as "imap.example.org". The port is a setting of its own')
    return host


def _address(url: str) -> str:
    if not re.match(r"(?i)(https?|webcals?)://[^/\s]", url):
        raise ValueError("it must begin with https://, http:// or webcal://. A file goes in path")
    return url


Variable = Annotated[str, AfterValidator(_variable)]
"""The name of the environment variable that holds a secret."""


class MailboxSettings(Frozen):
    host: Annotated[str, AfterValidator(_host)]
    username: str = Field(min_length=1)
    password_env: Variable
    folder: str = Field("INBOX", min_length=1)
    security: Literal["tls", "starttls", "none"] = "tls"
    port: int | None = Field(None, ge=1, le=65535)
    ca_file: Path | None = None
    minutes: float = Field(5, ge=0)
    timeout: float = Field(30, gt=0)

    @property
    def title(self) -> str:
        port = f":{self.port}" if self.port else ""
        return f"mailbox {self.username} at {self.host}{port}/{self.folder}"


class CalendarSettings(Frozen):
    name: str | None = Field(None, pattern=r"^[^\n]{1,40}$")
    url: Annotated[str, AfterValidator(_address)] | None = Field(None, repr=False)
    url_env: Variable | None = None
    path: Path | None = None
    minutes: float = Field(15, ge=0)

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if [self.url, self.url_env, self.path].count(None) != 2:
            raise ValueError("a calendar needs exactly one of url, url_env and path")
        return self

    @property
    def title(self) -> str:
        """Of an address it shows only the host, since the rest may be a secret."""
        place = self.path.name if self.path else urlsplit(self.url or "").hostname
        return f"calendar {self.name or self.url_env or place}"


class SensorSettings(Frozen):
    enabled: bool = Field(True, description="Poll sensors in heartbeats.")
    folders: tuple[Path, ...] = Field((), description="Folders to watch. What is in them is untrusted.")
    feeds: tuple[str, ...] = Field((), description="RSS or Atom feeds to read.")
    feed_minutes: float = Field(30, ge=0, description="How long to wait between two readings of a feed.")
    mailboxes: tuple[MailboxSettings, ...] = Field((), description="IMAP mailboxes to read: see sensors.md.")
    calendars: tuple[CalendarSettings, ...] = Field((), description="ICS addresses or files: see sensors.md.")

    @model_validator(mode="after")
    def _can_be_told_apart(self) -> Self:
        titles = [mailbox.title for mailbox in self.mailboxes] + [calendar.title for calendar in self.calendars]
        if twice := next((title for title in titles if titles.count(title) > 1), None):
            raise ValueError(f"the {twice} is listed twice. List a mailbox once, and give each calendar its own name")
        return self
