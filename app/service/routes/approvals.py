"""Routes for approvals, and for actions (tool calls) and their unknown outcomes."""

from fastapi import APIRouter

from wakeful.app.service.dependencies import Caller, CurrentService, Page, Paging
from wakeful.cognition.types.approvals import Approval
from wakeful.cognition.types.calls import Action
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.replies import Reply

router = APIRouter(prefix="/api", tags=["oversight"])


class Settlement(Frozen):
    happened: bool


@router.get("/approvals")
def list_approvals(mind: Caller, paging: Paging) -> Page[Approval]:
    """The calls and proposals that wait for a person."""
    return paging.of(mind.approvals.list())


@router.post("/approvals/{approval}/approve")
async def approve(approval: str, mind: Caller, service: CurrentService) -> Reply:
    """Returns the turn's next reply."""
    return await service.run_turn(mind.user, lambda: mind.aapprove(approval))


@router.post("/approvals/{approval}/reject")
async def reject(approval: str, mind: Caller, service: CurrentService) -> Reply:
    return await service.run_turn(mind.user, lambda: mind.areject(approval))


@router.get("/actions")
def list_actions(mind: Caller, paging: Paging, unknown: bool = False) -> Page[Action]:
    """The tool calls, newest first. With `unknown`, those that may or may not have taken effect."""
    return paging.of(mind.actions.unknown() if unknown else mind.actions.list(paging.needed))


@router.post("/actions/{action}/settle", status_code=204)
def settle_action(action: str, settlement: Settlement, mind: Caller) -> None:
    """Record whether a call with an unknown outcome took effect. This runs nothing."""
    mind.actions.settle(action, happened=settlement.happened)
