"""The sensors that one user has been given, beside those in the settings.

Each is stored as `SensorSettings` that hold just that sensor.
"""

from wakeful.memory.stores.connections import Connections
from wakeful.tools.sensors.settings import SensorSettings

LISTS = ("folders", "feeds", "mailboxes", "calendars")


def own_sensors(connections: Connections) -> dict[str, SensorSettings]:
    """The user's own sensors, by id."""
    return {each.id: SensorSettings.model_validate(each.value) for each in connections.read("sensor")}


def with_own(configured: SensorSettings, connections: Connections) -> SensorSettings:
    if not configured.enabled:
        return configured
    every = [configured, *own_sensors(connections).values()]
    lists = {name: tuple(sensor for each in every for sensor in getattr(each, name)) for name in LISTS}
    return configured.model_copy(update=lists)
