"""Settings come from arguments, then the environment and `.env`, then `config.toml` in the home."""

import os
import re
from collections.abc import Mapping
from datetime import tzinfo
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import platformdirs
import pydantic_settings
import tzlocal
from dotenv import dotenv_values
from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, InitSettingsSource, PydanticBaseSettingsSource

from wakeful.app.channels.settings import TelegramSettings
from wakeful.app.config import CONFIG, read_config
from wakeful.cognition.types.errors import SettingsError, explain
from wakeful.cognition.types.frozen import Frozen
from wakeful.graphs.llm.providers import Endpoint
from wakeful.graphs.llm.settings import EmbedderChoice, GatewaySettings, MainModelChoice
from wakeful.graphs.settings import Mechanisms
from wakeful.memory.recall.embedders import DEFAULT_EMBEDDER
from wakeful.tools.settings import LISTS, NoteSettings, NoticeSettings, ProgramSettings, ServerSettings, WebSettings

PREFIX = "WAKEFUL_"


class ServiceSettings(Frozen):
    password: SecretStr | None = Field(None, description="The console's password, in place of the stored one.")
    key: SecretStr | None = Field(None, description="The API key that `chat --url` sends.")
    hosts: tuple[str, ...] = Field((), description="Allowed host names, besides `localhost` and IP addresses.")
    origins: tuple[str, ...] = Field((), description="The origins whose pages may call the API with a key (CORS).")
    proxies: tuple[str, ...] = Field(("127.0.0.1",), description="The proxies whose `X-Forwarded-*` is trusted.")
    requests_per_minute: int = Field(600, ge=1, description="The rate limit for each user.")
    body_megabytes: int = Field(32, ge=1, description="The largest request, with its attachments as base64.")
    import_megabytes: int = Field(1024, ge=1, description="The largest file that may be uploaded for import.")

    @field_validator("origins")
    @classmethod
    def _as_browsers_send_them(cls, origins: tuple[str, ...]) -> tuple[str, ...]:
        for origin in origins:
            if not re.fullmatch(r"[A-Za-z][\w+.-]*://([\w.-]+|\[[\w:]+\])(:\d+)?/?", origin, re.ASCII):
                raise ValueError(f'"{origin}" is not an origin. Write one as "http://localhost:3000", with no path')
        bare = (origin.lower().removesuffix("/") for origin in origins)
        return tuple(origin.removesuffix(":443" if origin.startswith("https:") else ":80") for origin in bare)


class Settings(Mechanisms):
    home: Path = Field(
        default_factory=lambda: platformdirs.user_data_path("wakeful"), description="The folder that holds the mind."
    )
    user: str = Field("default", description="Whose memory is used.")
    model: MainModelChoice | None = Field(
        None, description="The chat model, as `provider:name`. With none, the offline responder answers."
    )
    base_url: str | None = Field(
        None, pattern=r"^$|^https?://", description="The address of an OpenAI-compatible server."
    )
    api_key: SecretStr | None = Field(None, description="The model's key, if not in the provider's own variable.")
    embedder: EmbedderChoice = Field(
        DEFAULT_EMBEDDER,
        description="`multilingual`, a Hugging Face model or its folder, `provider:name`, or `none` for keywords only.",
    )
    embedder_url: str | None = Field(None, pattern=r"^https?://", description="An OpenAI-compatible embedding server.")
    embedder_key: SecretStr | None = Field(None, description="The embedder's key, if not in the provider's variable.")
    database_url: SecretStr | None = Field(None, description="A Postgres database for the store: see storage.md.")
    database_connections: int = Field(10, ge=1, le=1000, description="The most Postgres connections per process.")
    chroma_url: SecretStr | None = Field(None, description="A Chroma server for the index, as `http://host:8000`.")
    timezone: str | None = Field(None, description="The default zone, such as `Europe/Berlin`. Unset, the machine's.")
    daily_tokens: int = Field(2_000_000, ge=0, description="The most tokens one user may spend per local day.")
    mcp: dict[str, ServerSettings] = Field(default_factory=dict, description="MCP servers by name: see tools.md.")
    gateway: GatewaySettings = GatewaySettings()
    notices: NoticeSettings = NoticeSettings()
    service: ServiceSettings = ServiceSettings()
    telegram: TelegramSettings = TelegramSettings()
    web: WebSettings = WebSettings()
    notes: NoteSettings = NoteSettings()
    programs: ProgramSettings = ProgramSettings()

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError(f"there is no zone {name}{_suggestion(name or '', available_timezones())}") from None

    @property
    def endpoint(self) -> Endpoint | None:
        """The main model with its address and key. None if there is no model, or it was given as an object."""
        if not (isinstance(self.model, str) and self.model):
            return None
        return Endpoint(model=self.model, base_url=self.base_url or None, api_key=self.api_key)

    @property
    def zone(self) -> tzinfo:
        if self.timezone:
            return ZoneInfo(self.timezone)
        try:
            return tzlocal.get_localzone()
        except (KeyError, ValueError) as error:
            raise SettingsError(f"Cannot tell this machine's time zone. Set {PREFIX}TIMEZONE.") from error


def environment() -> dict[str, str]:
    """The variables of `.env` in the working folder, overridden by the process's own. Empty ones are dropped."""
    try:
        from_file = dotenv_values(".env", encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise SettingsError(f"Cannot read .env, which must be UTF-8 text: {explain(error)}") from error
    return {name: value for name, value in {**from_file, **os.environ}.items() if value}


def load_settings(arguments: Mapping[str, Any]) -> Settings:
    """Arguments that are None count as not given."""
    given = {name: value for name, value in arguments.items() if value is not None}
    for name in given:
        _require_known([name], name)
    variables = {name.lower(): value for name, value in environment().items() if name.upper().startswith(PREFIX)}
    for name in variables:
        _require_known(name.removeprefix(PREFIX.lower()).split("__"), name.upper())
    # These sections run programs, and a `.env` may lie in any folder that the user happens to be in.
    if "programs" in given or any(name.startswith("wakeful_programs") for name in variables):
        raise SettingsError(f"The shell and Python can be set only under [programs] in {CONFIG}.")
    if any(name.startswith("wakeful_mcp") for name in variables):
        raise SettingsError(f"MCP servers cannot be set by a variable. Put them in {CONFIG}.")
    home = _validated({"home": home} if (home := given.get("home") or variables.get("wakeful_home")) else {}).home
    stored = read_config(home / CONFIG)
    if isinstance(acting := stored.get("acting"), dict):  # the toolbox reads these lists from the file itself
        stored["acting"] = {name: value for name, value in acting.items() if name not in LISTS}
    if "home" in stored:
        raise SettingsError(f"{home / CONFIG} cannot move its own home. Set {PREFIX}HOME instead.")

    class Layered(BaseSettings, Settings):
        model_config = pydantic_settings.SettingsConfigDict(frozen=True, extra="forbid")

        @classmethod
        def settings_customise_sources(
            cls, settings_cls: type[BaseSettings], init_settings: PydanticBaseSettingsSource, *_: Any, **__: Any
        ) -> tuple[PydanticBaseSettingsSource, ...]:
            from_variables = EnvSettingsSource(settings_cls, env_prefix=PREFIX, env_nested_delimiter="__")
            from_variables.env_vars = variables
            return init_settings, from_variables, InitSettingsSource(settings_cls, stored)

    return _validated(given, Layered)


def _validated(values: Mapping[str, Any], model: type[Settings] = Settings) -> Settings:
    try:
        return model(**values)
    except ValidationError as error:
        first = error.errors()[0]
        path = [str(part) for part in first["loc"]]
        if first["type"] == "extra_forbidden":
            _require_known(path, ".".join(path))
        if path[0] == "model":
            raise SettingsError(
                'The model must be "provider:name", or a LangChain chat model with nothing bound.'
            ) from None
        name = ".".join(part for part in path if part.isidentifier() and part != "str")
        raise SettingsError(f"The setting {name} is wrong: {first['msg'].removeprefix('Value error, ')}.") from None
    except pydantic_settings.SettingsError as error:
        raise SettingsError(f"A {PREFIX} variable is wrong: {explain(error)}. Lists and sections are JSON.") from error


def _require_known(path: list[str], spelled: str) -> None:
    model: Any = Settings
    for part in path:
        if not (isinstance(model, type) and issubclass(model, BaseModel)):
            return
        if part not in model.model_fields:
            raise SettingsError(f"There is no setting {spelled}{_suggestion(part, model.model_fields)}.")
        model = model.model_fields[part].annotation


def _suggestion(word: str, known: Any) -> str:
    close = get_close_matches(word, list(known), n=1)
    return f" (did you mean {close[0]}?)" if close else ""
