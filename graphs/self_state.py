"""Measures the parts of the self-state that come from the stores."""

from collections.abc import Sequence
from datetime import timedelta

from wakeful.cognition.attention.prediction import is_failing, prediction_error
from wakeful.cognition.attention.self_state import SelfState
from wakeful.cognition.types.conflicts import Conflict
from wakeful.cognition.types.records import TOOL
from wakeful.memory.home import Stores

RECENT = timedelta(days=7)
"""An older thought has most likely been overtaken."""


def measure(state: SelfState, conflicts: Sequence[Conflict], stores: Stores) -> SelfState:
    missing = [conflict.about for conflict in conflicts if conflict.id.startswith(TOOL)]
    measured = {
        "conflicts": len(conflicts),
        "prediction_error": prediction_error(stores.journal.predictions_since(stores.scope.now() - timedelta(days=1))),
        "limitations": tuple(tool for tool in missing if is_failing(stores.journal.predictions(tool))),
        "budget_left": round(stores.budget.share_left(), 3),
        "thoughts": tuple(each.text for each in stores.thoughts.latest(3) if stores.scope.now() - each.time < RECENT),
    }
    return state.model_copy(update=measured)


def waits_for_the_user(stores: Stores) -> bool:
    """Whether the alarm of confusion still holds work back."""
    if not (raised := stores.state.time("alarm:confusion")):
        return False
    last = stores.episodes.last_turn()
    return stores.scope.now() - raised < timedelta(days=1) and not (last and last.time > raised)
