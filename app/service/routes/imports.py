"""Routes for import and erasure."""

import asyncio
from typing import Annotated, Literal

import anyio
from fastapi import APIRouter, Query, Request
from pydantic import Field

from wakeful.app.service.dependencies import Caller, CurrentService, Page, Paging
from wakeful.app.service.uploads import RunningImport, Upload, storage_errors
from wakeful.cognition.types.erasure import Receipt
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.sleep import Estimate, SleepReport
from wakeful.cognition.types.trust import Trust
from wakeful.memory.importers.formats import formats
from wakeful.memory.importers.options import DateOrder
from wakeful.memory.importers.report import Import, ImportReport
from wakeful.tools.threads import start

router = APIRouter(prefix="/api", tags=["import and erasure"])
_FILE = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}}


class ImportOptions(Frozen):
    name: str = Field(description="The file's name, such as `export.zip`. It tells the format.")
    me: list[str] = Field(default_factory=list, description="The names and mail addresses that the user writes under.")
    trust: Trust | None = None
    dry_run: bool = False
    format: Literal[*formats()] | None = None  # type: ignore[valid-type]
    encoding: str = "utf-8"
    date_order: DateOrder | None = None
    text_column: str | None = None
    speaker_column: str | None = None
    time_column: str | None = None
    thread_column: str | None = None
    direct_messages: bool = False
    wording: Literal["http", "console"] = Field("http", description="How the report's advice names an option.")


class Erasure(Frozen):
    """Give one of `text`, `ids`, `thread`, `imported` and `everything`."""

    text: str | None = None
    ids: list[str] | None = None
    thread: str | None = None
    imported: str | None = None
    everything: bool = Field(False, strict=True)
    within_words: bool = False
    sentences: bool = Field(False, description="Erase only the sentences with the text.")
    dry_run: bool = False


@router.post("/imports", openapi_extra=_FILE)
async def import_file(
    upload: Annotated[ImportOptions, Query()], request: Request, mind: Caller, service: CurrentService
) -> ImportReport:
    """Import the file or ZIP that is the request's body. If it is interrupted, nothing of it is kept."""
    name = upload.name
    if not name.isprintable() or name.startswith(".") or set(name) & set("/\\:") or not 0 < len(name.encode()) < 256:
        raise InvalidInput("The name must be a file's own, with no folder.")
    if request.headers.get("Content-Type", "").startswith("multipart/"):
        raise InvalidInput("Send the file itself as the body, as curl's --data-binary does, and not in a form.")
    running = await asyncio.to_thread(service.uploads.begin, mind, name)

    def read() -> ImportReport:
        try:
            return running.read(**upload.model_dump(exclude={"name"}))
        finally:
            service.uploads.end(running)

    try:
        await _receive(request, running)
        reading = service.start_turn(mind.user, lambda: asyncio.wrap_future(start(read)))
    except BaseException:
        await asyncio.shield(asyncio.to_thread(service.uploads.end, running))
        raise
    report = await service.wait_for(reading)
    if not (report.dry_run or running.is_cancelled) and await request.is_disconnected():
        await asyncio.to_thread(running.report_by_notice, report)
    return report


async def _receive(request: Request, upload: Upload) -> None:
    done, total = 0, int(request.headers.get("Content-Length", 0))
    with storage_errors():
        async with await anyio.open_file(upload.path, "wb") as file:
            async for chunk in request.stream():
                done += await file.write(chunk)
                upload.advance("uploading", done, total)


@router.get("/uploads")
def list_running_imports(mind: Caller, service: CurrentService, paging: Paging) -> Page[RunningImport]:
    """The files that this process is receiving or importing, and how far each has got."""
    return paging.of(service.uploads.running(mind.user))


@router.delete("/uploads/{upload}", status_code=202)
def cancel_import(upload: str, mind: Caller, service: CurrentService) -> None:
    """Stop a running import, and undo what it has stored."""
    service.uploads.cancel(mind.user, upload)


@router.get("/imports")
def list_imports(mind: Caller, paging: Paging) -> Page[Import]:
    """Oldest first."""
    return paging.of(mind.imports.list())


@router.delete("/imports/{imported}")
def undo_import(imported: str, mind: Caller, dry_run: bool = False) -> Receipt:
    """Remove the records that only this import has. Unlike an erasure, this lets them be imported again."""
    return mind.imports.undo(imported, dry_run=dry_run)


@router.get("/distil")
def estimate_distil(mind: Caller) -> Estimate:
    """What it would cost to learn facts from the user's own imported words."""
    return mind.estimate_distil()


@router.post("/distil")
async def distil(mind: Caller, service: CurrentService) -> SleepReport:
    """Learn facts from the user's own imported words, to fill the profile."""
    return await service.run_turn(mind.user, mind.adistil)


@router.post("/erase")
def erase(erasure: Erasure, mind: Caller) -> Receipt:
    """Erase records for good, with all that was derived from them. With `dry_run`, only preview it."""
    return mind.memory.erase(**dict(erasure))
