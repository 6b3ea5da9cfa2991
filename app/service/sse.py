"""Server-sent events."""

from collections.abc import AsyncIterator
from typing import Any

from pydantic_core import to_json
from sse_starlette import EventSourceResponse

from wakeful.app.service.errors import problem_of
from wakeful.app.service.lifespan import GRACE
from wakeful.app.service.live import Event
from wakeful.cognition.types.errors import WakefulError

STREAM: dict[str, Any] = {
    "response_class": EventSourceResponse,
    "responses": {200: {"content": {"text/event-stream": {}}}},
}
"""Keyword arguments for the decorator of a streaming route."""


def stream(events: AsyncIterator[Event]) -> EventSourceResponse:
    """Each event's data is one line of JSON, so its text cannot be mistaken for another event."""

    async def lines() -> AsyncIterator[dict[str, str]]:
        try:
            async for name, data in events:
                yield {"event": name, "data": to_json(data).decode()}
        except WakefulError as error:
            yield {"event": "error", "data": problem_of(error).model_dump_json()}

    return EventSourceResponse(lines(), sep="\n", send_timeout=60, shutdown_grace_period=GRACE + 2)
