"""Routes for the caller's own time zone, notice addresses and sensors."""

from functools import partial
from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from wakeful.app.addresses import Address
from wakeful.app.sensors import SensorInfo
from wakeful.app.service.dependencies import Caller, CurrentService, Page, Paging
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.frozen import Frozen
from wakeful.tools.threads import in_thread

router = APIRouter(prefix="/api", tags=["the user's own settings"])


class Zone(Frozen):
    timezone: str | None = Field(examples=["Europe/Berlin"], description="Send null to go back to the default.")


class NewAddress(Frozen):
    url: str = Field(examples=["ntfy://my-topic"])


class NewSensor(Frozen):
    """Only feeds and calendars can be added over HTTP. Folders, files and mailboxes need the CLI or Python."""

    kind: Literal["feed", "calendar"]
    url: str = Field(examples=["https://example.org/feed.xml"])
    name: str | None = Field(None, description="What to call a calendar.")


@router.get("/timezone")
def get_timezone(mind: Caller) -> Zone:
    return Zone(timezone=mind.timezone)


@router.put("/timezone")
def set_timezone(zone: Zone, mind: Caller) -> Zone:
    """Repeating timers keep their time of day."""
    mind.set_timezone(zone.timezone)
    return Zone(timezone=mind.timezone)


@router.get("/addresses")
def list_addresses(mind: Caller, paging: Paging) -> Page[Address]:
    """Where the user's notices are sent. Secrets are left out."""
    return paging.of(mind.addresses.list())


@router.post("/addresses", status_code=201)
def add_address(address: NewAddress, mind: Caller) -> Address:
    """Add an address for notices. It must pass the fetch guard, now and each time that it is used."""
    return mind.addresses.add(address.url, guarded=True)


@router.delete("/addresses/{address}", status_code=204)
def remove_address(address: str, mind: Caller) -> None:
    mind.addresses.remove(address)


@router.get("/sensors")
def list_sensors(mind: Caller, paging: Paging) -> Page[SensorInfo]:
    """What is watched for the user. Secrets are left out."""
    return paging.of(mind.sensors.list())


@router.post("/sensors", status_code=201)
async def add_sensor(sensor: NewSensor, mind: Caller, service: CurrentService) -> SensorInfo:
    """Add a feed or calendar. It is read once, through the fetch guard, and refused if that fails."""
    if sensor.kind == "feed" and sensor.name:
        raise InvalidInput("Only a calendar takes a name.")
    sensors = mind.sensors
    add = sensors.add_feed if sensor.kind == "feed" else partial(sensors.add_calendar, name=sensor.name)
    return await service.run_turn(mind.user, lambda: in_thread(add, sensor.url))


@router.delete("/sensors/{sensor}", status_code=204)
def remove_sensor(sensor: str, mind: Caller) -> None:
    """Stop a sensor. The records that it has stored stay in memory."""
    mind.sensors.remove(sensor)
