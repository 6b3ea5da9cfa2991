"""Routes for health probes, status and Prometheus metrics."""

from fastapi import APIRouter, HTTPException, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from wakeful.app.service.dependencies import Caller, CurrentService
from wakeful.app.status import Status

router = APIRouter(tags=["operations"])
probes = APIRouter(tags=["operations"])


@probes.head("/health", include_in_schema=False)
@probes.get("/health")
async def health() -> dict[str, str]:
    """The process answers. It needs no key."""
    return {"status": "ok"}


@probes.head("/ready", include_in_schema=False)
@probes.get("/ready")
def ready(service: CurrentService) -> dict[str, str]:
    """The store answers and the heartbeat runs. It needs no key."""
    if service.stopping.is_set() or not service.has_heartbeat or not service.mind.runtime.home.db.is_reachable():
        raise HTTPException(503, "The service is stopping, or its store or heartbeat has failed. See its log.")
    return {"status": "ready"}


@router.get("/status")
def status(mind: Caller) -> Status:
    """The status of the caller's mind."""
    return mind.status()


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(service: CurrentService) -> Response:
    """For Prometheus."""
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
