"""Routes for import and erasure."""

import asyncio
import tempfile
from pathlib import Path
from typing import Annotated, Literal

import anyio
from fastapi import APIRouter, Query, Request
from pydantic import Field

from wakeful.app.service.dependencies import Caller, CurrentService, Page, Paging
from wakeful.cognition.types.erasure import Receipt
from wakeful.cognition.types.errors import InvalidInput, StoreError
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.sleep import Estimate, SleepReport
from wakeful.cognition.types.trust import Trust
from wakeful.memory.importers.formats import formats
from wakeful.memory.importers.options import DateOrder
from wakeful.memory.importers.report import Import, ImportReport
from wakeful.tools.threads import start

router = APIRouter(prefix="/api", tags=["import and erasure"])
_FILE = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}}


class Upload(Frozen):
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
    sentences: bool = Field(False, description="Take only the sentences that hold the text.")
    dry_run: bool = False


@router.post("/imports", openapi_extra=_FILE)
async def import_file(
    upload: Annotated[Upload, Query()], request: Request, mind: Caller, service: CurrentService
) -> ImportReport:
    """Import the file or ZIP that is the request's body. No path on the server can be named."""
    name = upload.name
    if not name.isprintable() or name.startswith(".") or set(name) & set("/\\:") or not 0 < len(name.encode()) < 256:
        raise InvalidInput("The name must be a file's own, with no folder.")
    if request.headers.get("Content-Type", "").startswith("multipart/"):
        raise InvalidInput("Send the file itself as the body, as curl's --data-binary does, and not in a form.")
    folder = tempfile.TemporaryDirectory(prefix="wakeful-upload-")
    path = Path(folder.name, name)

    def read() -> ImportReport:
        with folder:
            return mind.imports.add(path, **upload.model_dump(exclude={"name"}))

    try:
        await _receive(request, path)
        reading = service.start_turn(mind.user, lambda: asyncio.wrap_future(start(read)))
    except BaseException:
        folder.cleanup()
        raise
    return await service.wait_for(reading)


async def _receive(request: Request, path: Path) -> None:
    try:
        async with await anyio.open_file(path, "wb") as file:
            async for chunk in request.stream():
                await file.write(chunk)
    except OSError as error:
        raise StoreError(f"Cannot keep the upload: {error.strerror}.") from error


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
    """Learn them, to fill the profile."""
    return await service.run_turn(mind.user, mind.adistil)


@router.post("/erase")
def erase(erasure: Erasure, mind: Caller) -> Receipt:
    """Erase records for good, with all that was derived from them. With `dry_run`, only preview it."""
    return mind.memory.erase(**dict(erasure))
