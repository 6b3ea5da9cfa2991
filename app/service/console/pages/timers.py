"""The pages for reminders and jobs."""

from dataclasses import dataclass

from fastapi import APIRouter, Response

from wakeful.app.mind import Mind
from wakeful.app.service.console.activity import activities, why_work_waits
from wakeful.app.service.console.frame import Frame
from wakeful.app.service.dependencies import Caller, Paging
from wakeful.cognition.types.timers import Notice, Run
from wakeful.memory.stores.episode_log import EpisodeSummary
from wakeful.memory.stores.jobs import job_thread

router = APIRouter(prefix="/ui")


@dataclass(frozen=True)
class JobState:
    owed: Run | None
    last: EpisodeSummary | None
    """Its last run that ended."""
    alert: Notice | None
    """What went wrong, if that is later than the last run's reply."""


@router.get("/timers")
def timers(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("timers.html", page=paging.of([timer for timer in mind.timers.list() if not timer.run]))


@router.get("/jobs")
def jobs(mind: Caller, frame: Frame, paging: Paging) -> Response:
    page = paging.of([timer for timer in mind.timers.list() if timer.run])
    return frame.show(
        "jobs.html",
        page=page,
        states={job.id: _state_of(job.id, mind) for job in page.items},
        activity={episode.job: doing for episode, doing in activities(mind.runtime.stores(mind.user))},
        wait=why_work_waits(mind, frame.status),
    )


def _state_of(job: str, mind: Mind) -> JobState:
    runs = mind.runtime.stores(mind.user).jobs
    last = next((each for each in mind.episodes.list(job_thread(job), 2) if each.finished), None)
    alert = runs.last_alert(job)
    is_over = last and last.outcome != "cancelled" and alert and (last.id in alert.id or _is_later(last, alert))
    return JobState(runs.of(job), last, None if is_over else alert)


def _is_later(run: EpisodeSummary, alert: Notice) -> bool:
    return bool(run.time and run.time >= alert.time)
