"""Appraise: ask each specialist for bids. One that fails is skipped, with a warning."""

import logging
from functools import partial

from wakeful.cognition.attention.auction import Bid
from wakeful.cognition.types.errors import StoreError, explain
from wakeful.cognition.types.limits import storable
from wakeful.graphs.cycle.state import State
from wakeful.graphs.cycle.workspace_size import workspace_tokens
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.runs import Update
from wakeful.graphs.specialists.view import View
from wakeful.memory.db.scope import Scope

log = logging.getLogger("wakeful")


def appraise(state: State, deps: Dependencies) -> Update:
    view = View(
        state, deps.stores, deps.settings, deps.log, has_model=deps.has_model, room=partial(workspace_tokens, deps)
    )
    bids, failures = [], {}
    for specialist in deps.specialists:
        name = getattr(specialist, "__name__", type(specialist).__name__)
        try:
            bids += [_signed(bid, name, deps.stores.scope) for bid in specialist(view) or ()]
        except StoreError:
            raise
        except Exception as error:  # a boundary: one specialist must not end the turn
            log.debug("The specialist %s failed.", name, exc_info=True)
            failures[name] = storable(f"{type(error).__name__}: {explain(error)}")
            deps.log.warn(f"The specialist {name} failed and was skipped: {failures[name]}")
    update: Update = {"bids": bids, "failures": failures}
    return update | {"profile": view.knowledge.profile} if view.first_pass else update


def _signed(bid: Bid, name: str, scope: Scope) -> Bid:
    if not isinstance(bid, Bid):
        raise TypeError(f"a specialist gives Bid objects, not {type(bid).__name__}")
    time = bid.time and scope.local(bid.time)
    return bid.model_copy(update={"specialist": name, "text": storable(bid.text), "time": time})
