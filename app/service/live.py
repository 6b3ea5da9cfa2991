"""The events of `/api/live`: nodes and broadcasts as turns run, and changes of state and new notices."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

from wakeful.app.mind import Mind
from wakeful.app.service.throttle import too_many
from wakeful.cognition.types.trace import Trace

Event = tuple[str, object]
BACKLOG = 1000
MAX_LISTENERS = 32
POLL_SECONDS = 1.0


class Live:
    """Nodes and broadcasts come from this process. Notices and state are read from the store, whoever wrote them."""

    def __init__(self) -> None:
        self._listeners: dict[str, dict[asyncio.Queue[Event], asyncio.AbstractEventLoop]] = defaultdict(dict)

    def watch(self, user: str, node: str, trace: Trace) -> None:
        if not (listeners := dict(self._listeners.get(user, {}))):
            return
        place = {"episode": trace.episode, "thread": trace.thread, "kind": trace.kind}
        events: list[Event] = [("node", {**place, "node": node})]
        if node == "end":
            events = [("end", {**place, "outcome": trace.outcome, "stop_reason": trace.stop_reason})]
        elif trace.path[-2:] == ["attend", node]:
            events.insert(0, ("broadcast", {**place, "entries": trace.passes[-1].entries}))
        for queue, loop in listeners.items():
            with suppress(RuntimeError):  # its loop has closed
                loop.call_soon_threadsafe(_offer, queue, events)

    def check_room(self, user: str) -> None:
        if len(self._listeners.get(user, ())) >= MAX_LISTENERS:
            raise too_many(f"live streams: the limit is {MAX_LISTENERS}", 10)

    async def listen(
        self, mind: Mind, may_go_on: Callable[[], Awaitable[bool]], version: Callable[[], object]
    ) -> AsyncIterator[Event]:
        """Yield a user's events until `may_go_on` is false.

        `changed` is sent whenever `version` returns a new value.
        """
        queue: asyncio.Queue[Event] = asyncio.Queue(BACKLOG)
        self._listeners[mind.user][queue] = asyncio.get_running_loop()
        last_status, last_version, sent = None, None, set[str]()
        try:
            while await may_go_on():
                now_at, unseen, status = await asyncio.to_thread(
                    lambda: (version(), mind.notices.unseen(), mind.status())
                )
                if now_at != last_version:
                    yield "changed", {}
                if status != last_status:
                    yield "state", status
                for notice in unseen:
                    if notice.id not in sent:
                        yield "notice", notice
                last_status, last_version, sent = status, now_at, {notice.id for notice in unseen}
                deadline = time.monotonic() + POLL_SECONDS
                with suppress(TimeoutError):
                    while True:
                        yield await asyncio.wait_for(queue.get(), deadline - time.monotonic())
        finally:
            del self._listeners[mind.user][queue]
            if not self._listeners[mind.user]:
                del self._listeners[mind.user]


def _offer(queue: asyncio.Queue[Event], events: list[Event]) -> None:
    with suppress(asyncio.QueueFull):  # a listener that has stopped reading must not hold up a turn
        for event in events:
            queue.put_nowait(event)
