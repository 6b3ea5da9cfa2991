"""The routes that only the console's own scripts call. They return a sentence to show, or rendered HTML."""

import asyncio
from base64 import b64decode
from collections.abc import AsyncIterator
from urllib.parse import urlencode

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse
from sse_starlette import EventSourceResponse

from wakeful.app.channels.registry import link_to, open_channels
from wakeful.app.mind import Mind
from wakeful.app.model_check import call_failing_models
from wakeful.app.service.console.corrections import correct, undo
from wakeful.app.service.console.filters import counted
from wakeful.app.service.console.markdown import markdown
from wakeful.app.service.dependencies import Caller, CurrentService
from wakeful.app.service.lifespan import Service
from wakeful.app.service.live import Event
from wakeful.app.service.routes.facts import FactChange, Topic
from wakeful.app.service.routes.messages import NewMessage
from wakeful.app.service.sse import run_detached_in_batches, stream
from wakeful.app.turns import Turn, regeneration
from wakeful.cognition.types.errors import NotFound, WakefulError
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.replies import Reply, Token
from wakeful.cognition.types.sleep import SleepReport
from wakeful.memory.db.scope import new_id
from wakeful.tools.threads import in_thread

router = APIRouter(prefix="/ui")
NOTHING_TO_LEARN = "The model has read all that you wrote in these. What other people wrote is not read for facts."
SECONDS_BETWEEN_DRAFTS = 0.08


class Outcome(Frozen):
    text: str
    needs_reading: bool = False
    """The result may surprise the user, so the console keeps it on screen."""


class PairingOffer(Frozen):
    code: str
    until: str
    link: str | None = None
    problem: str | None = None


@router.get("/new")
async def new_thread() -> Response:
    return RedirectResponse(f"/ui?thread=chat-{new_id()}", 303)


@router.get("/latest")
def latest_thread(mind: Caller) -> Response:
    last = mind.runtime.stores(mind.user).episodes.last_turn()
    return RedirectResponse(f"/ui?{urlencode({'thread': last.thread})}" if last else "/ui", 303)


@router.post("/turn")
async def take_turn(message: NewMessage, mind: Caller, service: CurrentService) -> EventSourceResponse:
    return await _stream(await asyncio.to_thread(message.turn, mind), mind, service)


@router.post("/regenerate")
async def regenerate(episode: str, mind: Caller, service: CurrentService) -> EventSourceResponse:
    arrival = await asyncio.to_thread(regeneration, episode, mind.runtime.stores(mind.user).episodes)
    return await _stream(Turn(mind.runtime, mind.user, arrival), mind, service)


async def _stream(turn: Turn, mind: Mind, service: Service) -> EventSourceResponse:
    """`draft` events with the whole reply so far as HTML, and then a `reply`."""
    # A draft has not been checked yet, so it could show what a rule forbids.
    drafts = not any(rule.withholds for rule in await asyncio.to_thread(mind.rules.list))
    batches = run_detached_in_batches(turn.astream(drafts=drafts), mind.user, service)

    async def events() -> AsyncIterator[Event]:
        text = ""
        async for batch in batches:
            for part in batch:
                if isinstance(part, Reply):
                    yield "reply", {"text": part.text}
                    return
                text = text + part.text if isinstance(part, Token) else ""
            yield "draft", {"html": str(await asyncio.to_thread(markdown, text))}
            await asyncio.sleep(SECONDS_BETWEEN_DRAFTS)

    return stream(events())


@router.get("/picture")
def picture(record: str, mind: Caller) -> Response:
    for found in mind.runtime.stores(mind.user).attachments.pictures([each.id for each in mind.memory.get([record])]):
        return Response(b64decode(found.base64), media_type=found.media_type)
    raise NotFound("That picture has been erased.")


@router.post("/facts")
def change_fact(change: FactChange, mind: Caller) -> Outcome:
    is_current, text = correct(change, mind)
    return Outcome(text=text, needs_reading=not is_current)


@router.post("/facts/undo")
def undo_fact(topic: Topic, mind: Caller) -> Outcome:
    return Outcome(text=undo(topic, mind))


@router.post("/check-model")
async def check_model(mind: Caller, service: CurrentService) -> Outcome:
    await service.run_turn(mind.user, lambda: in_thread(call_failing_models, mind))
    return Outcome(text="The model answers again.")


@router.post("/sleep")
async def sleep(mind: Caller, service: CurrentService) -> Outcome:
    return _learned(await service.run_turn(mind.user, mind.asleep))


@router.post("/distil")
async def distil(mind: Caller, service: CurrentService) -> Outcome:
    return _learned(await service.run_turn(mind.user, mind.adistil))


def _learned(report: SleepReport) -> Outcome:
    rest = f" {counted(report.unread, 'record')} left for the next time." * bool(report.unread)
    text = f"It read {counted(report.read, 'record')}, and learned {counted(len(report.facts), 'fact')}.{rest}"
    return Outcome(text=report.warning or text, needs_reading=bool(report.warning))


@router.get("/distil")
def estimate_distil(mind: Caller) -> dict[str, object]:
    """The estimate reads every imported record, so the page requests it only on a click."""
    estimate = mind.estimate_distil()
    return {"text": str(estimate) if estimate.records else NOTHING_TO_LEARN, "calls": estimate.calls}


@router.post("/pairings")
def pair(mind: Caller) -> PairingOffer:
    made = mind.pairings.create()
    offer = PairingOffer(code=made.code, until=f"{made.expires:%H:%M}")
    try:
        links = [link_to(channel, made.code) for channel in open_channels(mind.runtime.settings.telegram)]
    except WakefulError as error:
        return offer.model_copy(update={"problem": str(error)})
    return offer.model_copy(update={"link": next(iter(links), None)})
