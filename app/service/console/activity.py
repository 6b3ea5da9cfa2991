"""Says what unfinished work is doing, or what it waits for."""

from typing import Literal

from wakeful.app.mind import Mind
from wakeful.app.status import Status
from wakeful.graphs.self_state import waits_for_the_user
from wakeful.memory.home import Stores
from wakeful.memory.stores.episodes import StoredEpisode

Activity = Literal["running", "awaiting_approval", "unfinished"]


def activities(stores: Stores) -> list[tuple[StoredEpisode, Activity]]:
    """Each unfinished episode, with what it is doing."""
    waiting = {approval.episode for approval in stores.approvals.pending_calls()}

    def activity(episode: StoredEpisode) -> Activity:
        if episode.id in waiting:
            return "awaiting_approval"
        return "running" if stores.is_busy(episode.thread) else "unfinished"

    return [(episode, activity(episode)) for episode in stores.episodes.unfinished()]


def why_goals_wait(mind: Mind, status: Status) -> str | None:
    """Why goals are not being worked on. This includes reasons that do not stop jobs, such as a back-off."""
    deps = mind.runtime.dependencies(mind.user)
    budget, resting = deps.stores.budget, deps.stores.outages.resting_until()
    if reason := why_work_waits(mind, status):
        return reason
    if not deps.settings.goals.enabled:
        return "the setting goals.enabled is off"
    if resting:
        return f"the model failed, and is tried again on {resting:%a at %H:%M}"
    is_held = budget.is_low() or budget.is_background_spent() or waits_for_the_user(deps.stores)
    return "see the problem above" if is_held else None


def why_work_waits(mind: Mind, status: Status) -> str | None:
    """Why no background work begins now, not even a job."""
    if not mind.runtime.has_model:
        return "no model is set"
    if not mind.runtime.settings.heartbeat.enabled:
        return "the setting heartbeat.enabled is off"
    return "background work is paused" if status.paused else None
