"""The pages for talking with the mind: the chat, its threads, the inbox, approvals and paired chats."""

from contextlib import suppress

from fastapi import APIRouter, Response

from wakeful.app.mind import Mind
from wakeful.app.service.console.activity import why_work_waits
from wakeful.app.service.console.frame import Frame
from wakeful.app.service.console.transcript import origins_of, transcript
from wakeful.app.service.dependencies import Caller, CurrentService, Paging
from wakeful.cognition.types.attachments import MAX_ATTACHMENTS, MAX_FILE_BYTES
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.trace import Trace

router = APIRouter(prefix="/ui")
LATEST_THREADS = 8


@router.get("/frame")
def frame_alone(frame: Frame) -> Response:
    """A page with no list fetches this, to refresh its counts and problems."""
    return frame.show("frame.html")


@router.get("")
@router.get("/")
def chat(mind: Caller, service: CurrentService, frame: Frame, paging: Paging, thread: str = "main") -> Response:
    stores = mind.runtime.stores(mind.user)
    page = paging.of(mind.memory.history(thread, paging.needed)[::-1])
    found = stores.threads.find(thread)
    return frame.show(
        "chat.html",
        thread=thread,
        title=found and found.title,
        threads=mind.episodes.threads(LATEST_THREADS),
        page=page,
        entries=transcript(page.items[::-1], stores, mind.runtime.running),
        origins=origins_of((record.id.removeprefix("notice:") for record in page.items), stores.episodes),
        retries=not why_work_waits(mind, frame.status),
        approvals=[approval for approval in mind.approvals.list() if approval.thread == thread],
        trace=_last_trace(mind, thread),
        limits={
            "count": MAX_ATTACHMENTS,
            "each": MAX_FILE_BYTES,
            "together": service.settings.body_megabytes * 740_000,  # base64 makes them a third larger
        },
    )


def _last_trace(mind: Mind, thread: str) -> Trace | None:
    for last in mind.memory.history(thread, 1):
        with suppress(NotFound):  # it has only just begun, or has been pruned
            return mind.trace(last.episode) if last.episode else None
    return None


@router.get("/threads")
def threads(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("threads.html", page=paging.of(mind.episodes.threads(paging.needed)))


@router.get("/inbox")
def inbox(mind: Caller, frame: Frame, paging: Paging) -> Response:
    page = paging.of(mind.notices.list(paging.needed)[::-1])
    origins = origins_of((notice.id for notice in page.items), mind.runtime.stores(mind.user).episodes)
    return frame.show("inbox.html", page=page, origins=origins, unseen=[notice.id for notice in mind.notices.unseen()])


@router.get("/approvals")
def approvals(mind: Caller, frame: Frame, paging: Paging) -> Response:
    return frame.show("approvals.html", page=paging.of([*mind.actions.unknown(), *mind.approvals.list()]))


@router.get("/channels")
def channels(mind: Caller, frame: Frame, paging: Paging) -> Response:
    has_bot = bool(mind.runtime.settings.telegram.token)
    return frame.show("channels.html", page=paging.of(mind.pairings.list()), has_bot=has_bot)
