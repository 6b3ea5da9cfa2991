"""Lets ordinary functions serve async callers.

An async caller runs the function with `in_thread`. Where the function has to `wait`, as for a model or a tool, the
wait goes back to the caller's event loop, so that cancelling the caller stops it. A sync caller just blocks.
"""

import asyncio
import contextvars
import threading
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine
from concurrent import futures
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import anyio

CLEANUP_SECONDS = 1

T = TypeVar("T")


class TimedOut(Exception):
    """A wait took longer than its timeout."""


class Stopped(Exception):
    """A wait was ended by its `Stop`."""


class Stop:
    """Ends the waits that it is given to, from any thread."""

    def __init__(self) -> None:
        self.signal: futures.Future[None] = futures.Future()

    def set(self) -> None:
        with suppress(futures.InvalidStateError):  # it is set already
            self.signal.set_result(None)

    def check(self) -> None:
        if self.signal.done():
            raise Stopped


class _Worker(threading.local):
    has_async_caller = False


_worker = _Worker()


async def in_thread(function: Callable[..., T], *arguments: Any, **keywords: Any) -> T:
    """Run a function on a worker thread. When cancelled, this returns only after the function has cleaned up."""
    outcome: futures.Future[T] = futures.Future()

    def work() -> None:
        _worker.has_async_caller = True
        _settle(outcome, partial(function, *arguments, **keywords))
        _worker.has_async_caller = False

    # The task group passes a cancel on to `on_loop`. The limiter is new, so slow calls never queue for a shared pool.
    async with anyio.create_task_group() as group:
        group.start_soon(partial(anyio.to_thread.run_sync, work, limiter=anyio.CapacityLimiter(1)))
    return outcome.result()


async def reporting(work: Callable[[Callable[[Any], None]], T]) -> AsyncGenerator[Any, None]:
    """Run `work` with `in_thread`. Yield what it reports as it goes, and then its result. Closing this cancels it."""
    parts: asyncio.Queue[Any] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def report(part: object) -> None:
        loop.call_soon_threadsafe(parts.put_nowait, part)

    running = asyncio.create_task(in_thread(work, report))
    running.add_done_callback(parts.put_nowait)
    try:
        while (part := await parts.get()) is not running:
            yield part
    finally:
        running.cancel()
        await asyncio.gather(running, return_exceptions=True)
    yield running.result()


def on_loop(function: Callable[..., Coroutine[Any, Any, T]], *arguments: Any) -> T:
    """From inside `in_thread`, run a coroutine function on the caller's event loop."""
    anyio.from_thread.check_cancelled()
    try:
        return anyio.from_thread.run(function, *arguments)
    except futures.CancelledError:
        raise asyncio.CancelledError from None  # the first is an Exception, which would be taken for a failure


def wait(
    blocking: Callable[[], T],
    awaitable: Callable[[], Awaitable[T]] | None = None,
    timeout: float | None = None,
    stop: Stop | None = None,
) -> T:
    """The result of something slow. An async caller gets its `awaitable` form, if it has one."""
    if timeout is None and stop is None and not _worker.has_async_caller:
        return blocking()
    stop = stop or Stop()
    if _worker.has_async_caller:
        in_async_form = awaitable or (lambda: asyncio.wrap_future(start(blocking)))
        return on_loop(lambda: _within(timeout, partial(_until, stop, in_async_form)))
    running = start(blocking)
    ends: list[futures.Future[Any]] = [running, stop.signal]
    if running not in futures.wait(ends, timeout, futures.FIRST_COMPLETED).done:
        stop.check()
        raise TimedOut(f"no answer within {timeout:g} s")
    return running.result()


def pause(seconds: float, stop: Stop | None = None) -> None:
    wait(partial(time.sleep, seconds), partial(asyncio.sleep, seconds), stop=stop)


def start(work: Callable[[], T]) -> futures.Future[T]:
    """Run on a daemon thread. Unlike an executor's thread, it does not keep the process alive if it hangs."""
    outcome: futures.Future[T] = futures.Future()
    outcome.set_running_or_notify_cancel()
    threading.Thread(target=contextvars.copy_context().run, args=(_settle, outcome, work), daemon=True).start()
    return outcome


async def _within(timeout: float | None, awaitable: Callable[[], Awaitable[T]]) -> T:
    # asyncio cancels once, which leaves time to clean up, but can be lost: `asyncio.wait_for` drops it in Python 3.11,
    # and a model's stream calls that for every chunk. anyio goes on cancelling.
    with anyio.move_on_after(None if timeout is None else timeout + CLEANUP_SECONDS):
        try:
            async with asyncio.timeout(timeout) as deadline:
                return await awaitable()
        except TimeoutError:
            if not deadline.expired():
                raise
    raise TimedOut(f"no answer within {timeout:g} s")


async def _until(stop: Stop, awaitable: Callable[[], Awaitable[T]]) -> T:
    loop = asyncio.get_running_loop()
    with anyio.CancelScope() as scope:
        stop.signal.add_done_callback(lambda _: loop.call_soon_threadsafe(scope.cancel))
        return await awaitable()
    raise Stopped


def _settle(outcome: futures.Future[T], work: Callable[[], T]) -> None:
    try:
        outcome.set_result(work())
    except BaseException as error:  # noqa: BLE001 (handed to whoever waits)
        outcome.set_exception(error)
