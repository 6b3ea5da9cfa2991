"""Work that waits is written once, as a generator that yields each wait, and driven either sync or async."""

import asyncio
import contextvars
import threading
import time
from collections.abc import Awaitable, Callable, Generator
from concurrent import futures
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")


class TimedOut(Exception):
    """A wait took longer than its timeout."""


@dataclass(frozen=True)
class Wait(Generic[T]):
    """One slow thing, in both its forms. With no `awaitable`, async callers run `blocking` on a thread."""

    blocking: Callable[[], T]
    awaitable: Callable[[], Awaitable[T]] | None = None
    timeout: float | None = None

    def within(self, prepare: Callable[[], object]) -> "Wait[T]":
        """The same wait in a context of its own, whose variables `prepare` may set."""

        def prepared() -> contextvars.Context:
            context = contextvars.copy_context()
            context.run(prepare)
            return context

        async def awaited(awaitable: Callable[[], Awaitable[T]]) -> T:
            return await prepared().run(lambda: asyncio.ensure_future(awaitable()))

        return Wait(
            lambda: prepared().run(self.blocking), self.awaitable and partial(awaited, self.awaitable), self.timeout
        )

    def __iter__(self) -> "Steps[T]":
        """`yield from wait` gives its result, or raises its error."""
        return cast(T, (yield self))


Steps = Generator[Wait[Any], Any, T]


def pause(seconds: float) -> Wait[None]:
    return Wait(lambda: time.sleep(seconds), lambda: asyncio.sleep(seconds))


def settle(work: T | Steps[T]) -> Steps[T]:
    """The result of a function that may or may not have had to wait."""
    if isinstance(work, Generator):
        return cast(T, (yield from work))
    return work


def run(steps: Steps[T]) -> T:
    outcome = _advance(steps.send, None)
    while isinstance(outcome, Wait):
        try:
            result = _block(outcome)
        except BaseException as error:  # noqa: BLE001 (raised again, inside the steps)
            outcome = _advance(steps.throw, error)
        else:
            outcome = _advance(steps.send, result)
    return cast(T, outcome.value)


async def arun(steps: Steps[T]) -> T:
    """Only the code between waits takes a thread, so slow calls do not queue for the pool."""
    outcome = await _advance_off_loop(steps, steps.send, None)
    while isinstance(outcome, Wait):
        try:
            result = await _await(outcome)
        except BaseException as error:  # noqa: BLE001 (raised again, inside the steps)
            outcome = await _advance_off_loop(steps, steps.throw, error)
        else:
            outcome = await _advance_off_loop(steps, steps.send, result)
    return cast(T, outcome.value)


def _advance(resume: Callable[[Any], Wait[Any]], value: object) -> Wait[Any] | StopIteration:
    try:
        return resume(value)
    except StopIteration as stop:
        return stop


async def _advance_off_loop(
    steps: Steps[Any], resume: Callable[[Any], Wait[Any]], value: object
) -> Wait[Any] | StopIteration:
    running = asyncio.ensure_future(asyncio.to_thread(_advance, resume, value))
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        # A thread cannot be stopped, so let it reach its next wait, and clean up from there.
        await asyncio.gather(running, return_exceptions=True)
        await asyncio.to_thread(steps.close)
        raise


def _block(wait: Wait[T]) -> T:
    if wait.timeout is None:
        return wait.blocking()
    future = start(wait.blocking)
    if not futures.wait([future], wait.timeout).done:
        raise TimedOut(f"no answer within {wait.timeout:g} s")
    return future.result()


async def _await(wait: Wait[T]) -> T:
    try:
        async with asyncio.timeout(wait.timeout) as deadline:
            return await (wait.awaitable() if wait.awaitable else asyncio.wrap_future(start(wait.blocking)))
    except TimeoutError:
        if deadline.expired():
            raise TimedOut(f"no answer within {wait.timeout:g} s") from None
        raise


def start(work: Callable[[], T]) -> futures.Future[T]:
    """Run on a daemon thread, which can be left behind if it hangs and does not keep the process alive."""
    future: futures.Future[T] = futures.Future()
    future.set_running_or_notify_cancel()

    def report() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # noqa: BLE001 (handed to whoever waits)
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(report,), daemon=True).start()
    return future
