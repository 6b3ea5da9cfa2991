"""Waits for a lease, and keeps it alive while a node works."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from wakeful.cognition.types.errors import ThreadBusy
from wakeful.memory.home import Stores
from wakeful.memory.stores.leases import Lease, Leases
from wakeful.tools.threads import pause

MAX_WAIT_SECONDS = 600
"""Seconds that a run waits for its lease."""


@contextmanager
def holding(lease: Lease, leases: Leases, *, release: bool) -> Iterator[None]:
    """Wait for a lease, and renew it during the block.

    It is released if the block raises, or if `release` is set. Otherwise it stays held for the run's next node.
    """
    started = time.monotonic()
    while not leases.take(lease):
        if (waited := time.monotonic() - started) > MAX_WAIT_SECONDS:
            raise ThreadBusy(
                f"{lease.name} has been busy for {MAX_WAIT_SECONDS} s. Nothing was stored, so try again later."
            )
        pause(min(0.01 + waited / 10, 0.25))
    try:
        with leases.renewing(lease):
            yield
    except BaseException:
        release = True
        raise
    finally:
        if release:
            leases.release(lease)


def has_running_episode(stores: Stores) -> bool:
    """Whether any process is running an episode of this user."""
    return any(stores.is_busy(episode.thread) for episode in stores.episodes.unfinished())
