"""Routes that pause, resume and trigger background work."""

from fastapi import APIRouter

from wakeful.app.service.dependencies import Caller, CurrentService
from wakeful.app.status import Status
from wakeful.cognition.types.sleep import SleepReport
from wakeful.cognition.types.timers import Notice

router = APIRouter(prefix="/api", tags=["oversight"])


@router.post("/pause")
def pause(mind: Caller) -> Status:
    """Stop background work. Reminders still fire, and jobs wait."""
    mind.pause()
    return mind.status()


@router.post("/resume")
def resume(mind: Caller) -> Status:
    mind.resume()
    return mind.status()


@router.post("/tick")
async def tick(mind: Caller, service: CurrentService) -> list[Notice]:
    """Run a heartbeat now. Returns its notices."""
    return await service.run_turn(mind.user, mind.atick)


@router.post("/sleep")
async def sleep(mind: Caller, service: CurrentService, imports: bool = False) -> SleepReport:
    """Distil new records now, and with `imports` the imported ones too."""
    return await service.run_turn(mind.user, lambda: mind.asleep(imports=imports))
