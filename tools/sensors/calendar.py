"""A sensor that keeps memory in step with an ICS address or file. It raises no events, so it costs no model call."""

import re
from pathlib import Path

from wakeful.memory.home import Stores
from wakeful.memory.importers.ics import MAX_BYTES, Contents, read_ics
from wakeful.memory.importers.items import Unreadable
from wakeful.tools.base import ToolFailure
from wakeful.tools.fetcher import Fetcher
from wakeful.tools.sensors.base import Environment, Source, embed, read_key, secret
from wakeful.tools.sensors.settings import CalendarSettings
from wakeful.tools.settings import WebSettings


class Calendar(Source):
    def __init__(self, settings: CalendarSettings, home: Path, web: WebSettings, environment: Environment) -> None:
        self.name, self.minutes = settings.title, settings.minutes
        self._settings = settings
        self._home = home
        self._fetcher = Fetcher(web.model_copy(update={"max_bytes": MAX_BYTES}))
        self._environment = environment

    def sync(self, stores: Stores) -> bool:
        contents = self._read(stores)
        with stores.transaction():
            stores.appointments.replace(self.name, contents.appointments)
            stores.state.set_time(read_key(self.name), stores.scope.now())
            stores.state.set_bookmark(skipped_key(self.name), len(contents.skipped))
            self.report(sorted(f"{skip.place}: {skip.reason}" for skip in contents.skipped), stores)
        embed(stores)
        return True

    def check(self, stores: Stores) -> str:
        contents = self._read(stores)
        skipped = f", and {len(contents.skipped):,} that cannot be read" * bool(contents.skipped)
        return f"{len(contents.appointments):,} events{skipped}"

    def _read(self, stores: Stores) -> Contents:
        path = self._settings.path
        data = _read_file(self._home / path.expanduser()) if path else self._fetch()
        try:
            return read_ics(data, stores.scope.now(), stores.scope.zone)
        except Unreadable as error:
            raise ToolFailure(f"{error}.") from None

    def _fetch(self) -> bytes:
        url = self._settings.url or secret(self._settings.url_env or "", self._environment)
        return self._fetcher.get(re.sub(r"(?i)^\s*webcals?://", "https://", url)).body


def skipped_key(name: str) -> str:
    """The state key for the number of a calendar's events that could not be read."""
    return f"skipped:{name}"


def _read_file(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise ToolFailure(f"there is no file {path}.")
        if path.stat().st_size > MAX_BYTES:
            raise ToolFailure(f"{path} is larger than {MAX_BYTES // 10**6} MB.")
        return path.read_bytes()
    except OSError as error:
        raise ToolFailure(f"{path} cannot be read: {error.strerror}.") from error
