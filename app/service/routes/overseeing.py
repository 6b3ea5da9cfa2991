"""Watching the mind, and steering it: episodes, traces, approvals, actions and the heartbeat."""

from typing import Annotated

from fastapi import APIRouter, Query

from wakeful.app.service.auth import Caller
from wakeful.app.service.routes.paging import Page, Paging
from wakeful.app.service.running import Running
from wakeful.app.status import Status
from wakeful.cognition.types.approvals import Approval
from wakeful.cognition.types.calls import Action
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.sleep import SleepReport
from wakeful.cognition.types.timers import Notice
from wakeful.cognition.types.trace import Trace
from wakeful.memory.stores.budget import Spending
from wakeful.memory.stores.episodes import EpisodeSummary

router = APIRouter(prefix="/api", tags=["oversight"])


class Settlement(Frozen):
    happened: bool


class Feedback(Frozen):
    episode: str
    helpful: bool


@router.get("/episodes")
def list_episodes(mind: Caller, paging: Paging, thread: str | None = None) -> Page[EpisodeSummary]:
    """Newest first."""
    return paging.from_offset(mind.episodes.list(thread, paging.limit + 1, paging.offset))


@router.get("/traces/{episode:path}")
def get_trace(episode: str, mind: Caller) -> Trace:
    """The whole account of an episode, with its exact prompts."""
    return mind.trace(episode)


@router.post("/feedback", status_code=204)
def give_feedback(feedback: Feedback, mind: Caller) -> None:
    """Strengthen or weaken the associations that a reply rested on."""
    mind.feedback(feedback.episode, helpful=feedback.helpful)


@router.get("/spending")
def list_spending(mind: Caller, days: Annotated[int, Query(ge=1, le=366)] = 30) -> list[Spending]:
    """The tokens of each local day, oldest first."""
    return mind.spending(days)


@router.get("/approvals")
def list_approvals(mind: Caller, paging: Paging) -> Page[Approval]:
    """The calls and proposals that wait for a person."""
    return paging.of(mind.approvals.list())


@router.post("/approvals/{approval}/approve")
async def approve(approval: str, mind: Caller, service: Running) -> Reply:
    """Returns the turn's next reply."""
    return await service.finish(mind.user, lambda: mind.aapprove(approval))


@router.post("/approvals/{approval}/reject")
async def reject(approval: str, mind: Caller, service: Running) -> Reply:
    return await service.finish(mind.user, lambda: mind.areject(approval))


@router.get("/actions")
def list_actions(mind: Caller, paging: Paging, unknown: bool = False) -> Page[Action]:
    """The tool calls, newest first. With `unknown`, those that may or may not have taken effect."""
    return paging.of(mind.actions.unknown() if unknown else mind.actions.list(paging.reach))


@router.post("/actions/{action}/settle", status_code=204)
def settle_action(action: str, settlement: Settlement, mind: Caller) -> None:
    """Say what came of a call whose outcome is unknown. This runs nothing."""
    mind.actions.settle(action, happened=settlement.happened)


@router.post("/pause")
def pause(mind: Caller) -> Status:
    """Stop background work. Reminders still fire."""
    mind.pause()
    return mind.status()


@router.post("/resume")
def resume(mind: Caller) -> Status:
    mind.resume()
    return mind.status()


@router.post("/cancel")
def cancel(mind: Caller, episode: str | None = None) -> list[str]:
    """Stop an unfinished episode, or all of them. Returns their ids."""
    return mind.cancel(episode)


@router.post("/tick")
async def tick(mind: Caller, service: Running) -> list[Notice]:
    """Take a heartbeat now. Returns its notices."""
    return await service.finish(mind.user, mind.atick)


@router.post("/sleep")
async def sleep(mind: Caller, service: Running, imports: bool = False) -> SleepReport:
    """Distil new records now, and with `imports` the imported ones too."""
    return await service.finish(mind.user, lambda: mind.asleep(imports=imports))
