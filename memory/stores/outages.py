"""The models whose last call for this user failed, and the back-off of background work that follows."""

from datetime import datetime

from wakeful.cognition.types.backoff import is_backing_off
from wakeful.cognition.types.frozen import Frozen
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.state import State

RESTING_UNTIL = "resting-until"
"""The key in `state` of the time until which a heartbeat starts no background work."""
_OUTAGE = "outage:"


class Outage(Frozen):
    model: str
    time: datetime
    remedy: str
    """In our own words. The provider's may quote the prompt, so they stay in the trace, where erasure finds them."""


class Outages:
    def __init__(self, scope: Scope, state: State) -> None:
        self._scope = scope
        self._state = state

    def of(self, model: str) -> Outage | None:
        found = self._state.value(_OUTAGE + model)
        return Outage.model_validate(found) if found else None

    def resting_until(self) -> datetime | None:
        """None if background work is not backing off."""
        until = self._state.planned_time(RESTING_UNTIL)
        return until if until and is_backing_off(until, self._scope.now()) else None

    def begin(self, model: str, remedy: str) -> None:
        outage = Outage(model=model, time=self._scope.now(), remedy=remedy)
        self._state.set_value(_OUTAGE + model, outage.model_dump(mode="json"))

    def end(self, model: str) -> None:
        """The model has answered, so background work need not back off any longer."""
        if self.of(model):
            with self._scope.db.transaction():
                self._state.remove(_OUTAGE + model)
                self._state.set_time(RESTING_UNTIL, None)
