"""Polls the sensors that are due, and stores what they see as events."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from wakeful.cognition.types.errors import StoreError, explain
from wakeful.cognition.types.records import Observation
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.heartbeat.alarms import alarm
from wakeful.memory.stores.state import State
from wakeful.tools.sensors.base import AnySensor, Sensor, Source
from wakeful.tools.threads import wait


def next_poll(sensor: AnySensor, state: State) -> datetime | None:
    """When the sensor is next due. None if it is due at every heartbeat, or has never been polled."""
    pause = timedelta(minutes=getattr(sensor, "minutes", None) or 0)
    return polled + pause if pause and (polled := state.time(f"polled:{sensor.name}")) else None


def poll(sensors: Sequence[AnySensor], deps: Dependencies) -> None:
    stores, now = deps.stores, deps.stores.scope.now()
    for sensor in sensors if deps.settings.sensors.enabled else ():
        if now < (next_poll(sensor, stores.state) or now):
            continue
        if getattr(sensor, "minutes", None):
            stores.state.set_time(f"polled:{sensor.name}", now)
        try:
            if not isinstance(sensor, Source):
                stores.events.add(sensor.name, observations(sensor, deps.settings.acting.timeout))
            elif not sensor.sync(stores):
                stores.state.set_time(f"polled:{sensor.name}", None)
            problem = None
        except StoreError:
            raise
        except Exception as error:  # noqa: BLE001 (a boundary: the user is told, once)
            problem = f"The sensor {sensor.name} is failing: {explain(error)}"
        alarm(f"sensor:{sensor.name}", problem, deps, thread=None)


def check_sensor(sensor: AnySensor, deps: Dependencies) -> str:
    """Poll the sensor once without storing anything, and describe what it found. Its errors are not caught."""
    if isinstance(sensor, Source):
        return sensor.check(deps.stores)
    return f"{len(observations(sensor, deps.settings.acting.timeout)):,} items"


def observations(sensor: Sensor, timeout: float) -> list[Observation]:
    return wait(lambda: [Observation.model_validate(each) for each in sensor.poll()], timeout=timeout)
