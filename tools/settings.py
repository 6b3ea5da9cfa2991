"""The settings of the tools. They have their own module, so that reading them loads no HTTP or MCP client."""

from pathlib import Path
from typing import Self

from pydantic import Field, SecretStr, model_validator

from wakeful.cognition.types.frozen import Frozen

LISTS = ("allow", "deny", "approval", "untrusted")
"""The settings under `acting` that the toolbox reads from `config.toml` afresh."""


class ServerSettings(Frozen):
    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, SecretStr] = Field(default_factory=dict)
    url: str | None = Field(None, pattern=r"^https?://")
    headers: dict[str, SecretStr] = Field(default_factory=dict)
    trusted: bool = False
    read_only: tuple[str, ...] = ()
    """The tools that the operator declares free of effects. The server's own hints are ignored."""
    connect_timeout: float = Field(20, gt=0)

    @model_validator(mode="after")
    def _has_one_way_in(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either a command or a url")
        return self


class NoteSettings(Frozen):
    enabled: bool = Field(True, description="Offer `read_note` and `write_note`.")


class ProgramSettings(Frozen):
    shell: bool = Field(False, description="Offer `run_shell`. Only `config.toml` can set this section.")
    python: bool = Field(False, description="Offer `run_python`.")
    folder: Path | None = Field(
        None, description="The working folder. Unset, each user has one under `work` in the home."
    )


class NoticeSettings(Frozen):
    urls: tuple[SecretStr, ...] = Field((), description="Apprise addresses for the notices of the configured `user`.")
    tries: int = Field(5, ge=1, le=20, description="How often a notice is tried on each address.")


class WebSettings(Frozen):
    enabled: bool = Field(True, description="Offer `web_fetch`, and `web_search` if there is a way to search.")
    searxng_url: str | None = Field(None, pattern=r"^https?://", description="A SearXNG server that answers in JSON.")
    ddgs: bool = Field(False, description="Search with the `ddgs` extra when there is no SearXNG server.")
    private: tuple[str, ...] = Field(
        (), description="Hosts, addresses or networks that may be fetched though not public."
    )
    max_bytes: int = Field(5_000_000, ge=1000, description="The largest page, after decompression.")
    timeout: float = Field(20, gt=0, description="Seconds that one fetch may take, redirects included.")
