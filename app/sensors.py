"""`mind.sensors`: what is watched for one user."""

import builtins
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from wakeful.app.runtime import Runtime
from wakeful.app.settings import environment
from wakeful.cognition.types.errors import InvalidInput, StoreError, explain
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import accept_text
from wakeful.graphs.heartbeat.sensors import check_sensor
from wakeful.memory.db.digests import digest
from wakeful.memory.maintenance.files import PathLike, accept_path
from wakeful.tools.secret_urls import masked
from wakeful.tools.sensors.base import AnySensor
from wakeful.tools.sensors.feed import Feed
from wakeful.tools.sensors.own import own_sensors
from wakeful.tools.sensors.registry import builtin_sensors
from wakeful.tools.sensors.settings import SensorSettings


class SensorInfo(Frozen):
    id: str | None
    """None if the sensor comes from the settings or from `Mind(sensors=...)`."""
    name: str
    """Its kind and place, without any secret."""


class Sensors:
    """One user's sensors. A new one is polled once, and refused if that fails, unless you pass `check=False`.

    URLs always go through the fetch guard. Paths, mail servers and variable names do not, so never take those from your
    app's users.
    """

    def __init__(self, runtime: Runtime, user: str) -> None:
        self._settings = runtime.settings
        self._deps = runtime.dependencies(user)
        self._configured = runtime.sensors if user == runtime.settings.user else []

    def add_feed(self, url: str, *, check: bool = True) -> SensorInfo:
        if not (url := accept_text(url, "feed's address", 2000).strip()).lower().startswith(("http://", "https://")):
            raise InvalidInput("A feed's address begins with https:// or http://.")
        return self._add("feeds", url, check=check)

    def add_folder(self, path: PathLike, *, check: bool = True) -> SensorInfo:
        return self._add("folders", accept_path(path), check=check)

    def add_calendar(self, url: str | None = None, *, check: bool = True, **settings: Any) -> SensorInfo:
        """`settings` are those of an entry of `sensors.calendars`, such as `name`, or `path` in place of `url`."""
        paths = {"path": accept_path(settings["path"])} if settings.get("path") else {}
        url = url if url is None else accept_text(url, "calendar's address", 2000).strip()
        return self._add("calendars", {"url": url, **settings, **paths}, check=check)

    def add_mailbox(
        self, host: str, username: str, password_env: str, *, check: bool = True, **settings: Any
    ) -> SensorInfo:
        """`settings` are the other fields of an entry of `sensors.mailboxes`, such as `folder`."""
        paths = {"ca_file": accept_path(settings["ca_file"])} if settings.get("ca_file") else {}
        account = {"host": host, "username": username, "password_env": password_env}
        return self._add("mailboxes", {**account, **settings, **paths}, check=check)

    def list(self) -> builtins.list[SensorInfo]:
        return [_shown(id_, sensor) for id_, sensor in self._all()]

    def remove(self, sensor: str) -> None:
        """Stop a sensor. The records that it has stored stay in memory."""
        self._deps.stores.connections.remove("sensor", sensor)

    def built(self) -> builtins.list[AnySensor]:
        """The sensor objects, ready to be polled."""
        return [sensor for _, sensor in self._all()]

    def _add(self, kind: str, entry: object, *, check: bool) -> SensorInfo:
        stores, settings = self._deps.stores, _accept(kind, entry)
        if not self._settings.sensors.enabled:
            raise InvalidInput("Sensors are switched off by the setting sensors.enabled.")
        sensor = self._build(settings)
        try:
            if check:
                check_sensor(sensor, self._deps)
        except StoreError:
            raise
        except Exception as error:  # noqa: BLE001 (a boundary: the caller is told)
            raise InvalidInput(f"The {sensor.name} was not added, since it fails: {explain(error)}") from None
        with stores.transaction():
            stores.scope.cache.clear()
            is_new = settings not in own_sensors(stores.connections).values()
            if is_new and any(other.name == sensor.name for other in self.built()):
                advice = "Give this one a name of its own" if kind == "calendars" else "Remove that first"
                raise InvalidInput(f"There is a {sensor.name} already. {advice}.")
            added = stores.connections.add("sensor", settings.model_dump(mode="json", include={kind}))
        return _shown(added.id, sensor)

    def _all(self) -> Iterator[tuple[str | None, AnySensor]]:
        yield from ((None, sensor) for sensor in self._configured)
        yield from ((id_, self._build(own)) for id_, own in own_sensors(self._deps.stores.connections).items())

    def _build(self, own: SensorSettings) -> AnySensor:
        settings = self._settings
        own = own.model_copy(update={"feed_minutes": settings.sensors.feed_minutes})
        (sensor,) = builtin_sensors(own, settings.home, settings.web, environment)
        if isinstance(sensor, Feed):  # its name goes into records, and even the path of its address may be a secret
            return replace(sensor, title=f"{masked(sensor.url)} ({digest(sensor.url, 3)})")
        return sensor


def _accept(kind: str, entry: object) -> SensorSettings:
    try:
        return SensorSettings.model_validate({kind: [entry]})
    except ValidationError as error:
        first = error.errors()[0]
        what = "".join(f"'s {part}" for part in first["loc"][2:3])
        raise InvalidInput(f"The sensor{what} is wrong: {first['msg'].removeprefix('Value error, ')}.") from None


def _shown(id_: str | None, sensor: AnySensor) -> SensorInfo:
    name = f"feed {masked(sensor.url)}" if isinstance(sensor, Feed) and not sensor.title else sensor.name
    return SensorInfo(id=id_, name=name)
