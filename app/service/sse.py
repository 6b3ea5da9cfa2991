"""Server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, TypeVar

from pydantic_core import to_json
from sse_starlette import EventSourceResponse

from wakeful.app.service.errors import problem_of
from wakeful.app.service.lifespan import GRACE_SECONDS, Service
from wakeful.app.service.live import Event
from wakeful.cognition.types.errors import WakefulError

T = TypeVar("T")
STREAM: dict[str, Any] = {
    "response_class": EventSourceResponse,
    "responses": {200: {"content": {"text/event-stream": {}}}},
}
"""Keyword arguments for the decorator of a streaming route."""


def run_detached(parts: AsyncIterator[T], user: str, service: Service) -> AsyncIterator[T]:
    """Start a turn in its own task, and yield its parts. It runs to its end even if the client disconnects."""
    batches = run_detached_in_batches(parts, user, service)
    return (part async for batch in batches for part in batch)


def run_detached_in_batches(parts: AsyncIterator[T], user: str, service: Service) -> AsyncIterator[list[T]]:
    """Like `run_detached`, but each item is a list of all the parts that have come since the last one."""
    queue: asyncio.Queue[T | None] = asyncio.Queue()

    async def turn() -> None:
        try:
            async for part in parts:
                queue.put_nowait(part)
        finally:
            queue.put_nowait(None)

    async def read() -> AsyncIterator[list[T]]:
        is_over = False
        while not is_over:
            batch = [await queue.get(), *(queue.get_nowait() for _ in range(queue.qsize()))]
            is_over = batch[-1] is None
            if found := [part for part in batch if part is not None]:
                yield found
        await service.wait_for(running)

    running = service.start_turn(user, turn)
    return read()


def stream(events: AsyncIterator[Event]) -> EventSourceResponse:
    """Each event's data is one line of JSON, so its text cannot be mistaken for another event."""

    async def lines() -> AsyncIterator[dict[str, str]]:
        try:
            async for name, data in events:
                yield {"event": name, "data": to_json(data).decode()}
        except WakefulError as error:
            yield {"event": "error", "data": problem_of(error).model_dump_json()}

    return event_source(lines())


def event_source(events: AsyncIterator[str] | AsyncIterator[dict[str, str]]) -> EventSourceResponse:
    return EventSourceResponse(events, sep="\n", send_timeout=60, shutdown_grace_period=GRACE_SECONDS + 2)
