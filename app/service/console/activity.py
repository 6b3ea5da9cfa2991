"""Says what unfinished work is doing, or what it waits for."""

from typing import Literal

from wakeful.app.mind import Mind
from wakeful.app.status import Status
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


def why_work_waits(mind: Mind, status: Status) -> str | None:
    """Why no background work begins now, not even a job."""
    if not mind.runtime.has_model:
        return "no model is set"
    if not mind.runtime.settings.heartbeat.enabled:
        return "the setting heartbeat.enabled is off"
    return "background work is paused" if status.paused else None
