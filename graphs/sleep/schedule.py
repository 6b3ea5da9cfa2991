"""When a user last slept, and what makes the next sleep due."""

from datetime import datetime, timedelta

from wakeful.graphs.dependencies import Dependencies
from wakeful.memory.home import Stores
from wakeful.memory.stores.replay import LANES

IDLE_BACKLOG = 20
"""With this many unread records, sleep starts when the user is away and does not wait for the night."""
SLEEP_PAUSE = timedelta(hours=1)
"""The least time between one sleep and the next that a backlog starts."""
_SLEPT = "slept"


def last_slept(stores: Stores) -> datetime | None:
    """Before the first sleep, this is when the user's first record was stored. None if they have no records."""
    return stores.state.time(_SLEPT) or stores.records.first_stored()


def note_slept(stores: Stores, time: datetime) -> None:
    stores.state.set_time(_SLEPT, time)


def has_backlog(deps: Dependencies) -> bool:
    unread = (deps.stores.replay.count_unread(lane) for lane in LANES if not lane.imported)
    return deps.gateway.serves("think") and deps.settings.sleep.enabled and sum(unread) >= IDLE_BACKLOG


def last_night(now: datetime, hour: int) -> datetime:
    tonight = now.replace(hour=hour, minute=0, second=0, microsecond=0)
    return tonight if tonight <= now else tonight - timedelta(days=1)
