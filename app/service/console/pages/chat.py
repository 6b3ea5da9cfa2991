"""The chat page, and the list of threads."""

from contextlib import suppress

from fastapi import APIRouter, Response

from wakeful.app.mind import Mind
from wakeful.app.service.console.frame import Frame
from wakeful.app.service.dependencies import Caller, Paging
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.trace import Trace
from wakeful.cognition.types.trust import ASSISTANT

router = APIRouter(prefix="/ui")


@router.get("")
@router.get("/")
def chat(mind: Caller, frame: Frame, paging: Paging, thread: str = "main") -> Response:
    page = paging.of(mind.memory.history(thread, paging.needed)[::-1])
    answered = [record.episode for record in page.items if record.episode and record.speaker == ASSISTANT]
    return frame.show(
        "chat.html",
        thread=thread,
        threads=mind.episodes.threads(),
        page=page,
        replies={episode: mind.reply(episode) for episode in answered},
        approvals=[approval for approval in mind.approvals.list() if approval.thread == thread],
        is_busy=mind.runtime.stores(mind.user).is_busy(thread),
        trace=_last_trace(mind, thread),
        # A draft has not been checked yet, so it could show what a rule forbids.
        drafts=not any(rule.withholds for rule in mind.rules.list()),
    )


@router.get("/threads")
def threads(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("threads.html", page=paging.of(mind.episodes.threads()))


def _last_trace(mind: Mind, thread: str) -> Trace | None:
    for episode in mind.episodes.list(thread, limit=1):
        with suppress(NotFound):  # it is still running, or has been pruned
            return mind.trace(episode.id)
    return None
