"""Time zones by name."""

from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.limits import accept_text


def accept_zone(name: object) -> ZoneInfo:
    """The IANA zone of that name, in any case."""
    name = accept_text(name, "time zone", 100).strip()
    wanted, zones = name.lower().replace(" ", "_"), _zones()
    if wanted in zones:
        return ZoneInfo(zones[wanted])
    cities = {key.rpartition("/")[2]: zone for key, zone in zones.items() if not key.startswith("etc/")}
    close = get_close_matches(wanted, [*zones, *cities], n=1, cutoff=0.8)
    advice = f"Did you mean {(cities | zones)[close[0]]}?" if close else "Name one such as Europe/Berlin."
    raise InvalidInput(f"There is no time zone {name}. {advice}")


@cache
def _zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in sorted(available_timezones() - {"localtime", "Factory"})}
