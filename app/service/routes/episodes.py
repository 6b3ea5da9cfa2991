"""Routes for episodes: their list, traces, regeneration, feedback, spending and cancellation."""

from typing import Annotated

from fastapi import APIRouter, Query

from wakeful.app.service.dependencies import Caller, CurrentService, Page, Paging
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.trace import Trace
from wakeful.memory.stores.budget import Spending
from wakeful.memory.stores.episode_log import EpisodeSummary

router = APIRouter(prefix="/api", tags=["oversight"])


class Feedback(Frozen):
    episode: str
    helpful: bool


@router.get("/episodes")
def list_episodes(
    mind: Caller, paging: Paging, thread: str | None = None, query: str | None = None
) -> Page[EpisodeSummary]:
    """Newest first. With `query`, those that say all its words."""
    return paging.from_offset(mind.episodes.list(thread, paging.limit + 1, paging.offset, query=query))


@router.post("/episodes/{episode:path}/regenerate")
async def regenerate(episode: str, mind: Caller, service: CurrentService) -> Reply:
    """Answer the episode's message again, in a new episode. The new reply replaces the old in history and recall."""
    return await service.run_turn(mind.user, lambda: mind.aregenerate(episode))


@router.get("/traces/{episode:path}")
def get_trace(episode: str, mind: Caller) -> Trace:
    """The full trace of an episode, with its exact prompts."""
    return mind.trace(episode)


@router.post("/feedback", status_code=204)
def give_feedback(feedback: Feedback, mind: Caller) -> None:
    """Strengthen or weaken the associations that a reply was based on."""
    mind.feedback(feedback.episode, helpful=feedback.helpful)


@router.get("/spending")
def list_spending(mind: Caller, days: Annotated[int, Query(ge=1, le=366)] = 30) -> list[Spending]:
    """The tokens of each local day, oldest first."""
    return mind.spending(days)


@router.post("/cancel")
def cancel(mind: Caller, episode: str | None = None, thread: str | None = None) -> list[str]:
    """Stop an unfinished episode, that of a thread, or all of them. Returns their ids."""
    return mind.cancel(episode, thread=thread)
