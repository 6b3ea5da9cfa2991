"""The switch that pauses background work. It is stored, so it holds in every process and across restarts."""

from wakeful.memory.home import Stores
from wakeful.memory.stores.outages import RESTING_UNTIL

_PAUSED = "paused"


def is_paused(stores: Stores) -> bool:
    return stores.state.is_marked(_PAUSED)


def pause(stores: Stores) -> None:
    stores.state.mark(_PAUSED, True)


def resume(stores: Stores) -> None:
    """This also ends any back-off, so that work that was held is tried at the next heartbeat."""
    stores.state.mark(_PAUSED, False)
    stores.state.set_time(RESTING_UNTIL, None)
    stores.budget.note_background_spent(False)
    stores.jobs.release()
