"""Cancels unfinished episodes, whichever process is running them."""

from collections.abc import Callable

from wakeful.app.runtime import Runtime
from wakeful.app.turns import prune_checkpoints
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.limits import accept_name
from wakeful.graphs.cycle.episodes import close_unfinished
from wakeful.memory.stores.episodes import StoredEpisode
from wakeful.memory.stores.leases import thread_lease


def cancel(runtime: Runtime, user: str, episode: str | None, thread: str | None = None) -> list[str]:
    """Close one unfinished episode, that of a thread, or all of them, and return their ids."""
    if episode is not None and not runtime.stores(user).episodes.get(accept_name(episode, "episode")):
        raise NotFound(f"There is no episode {episode}.")
    return cancel_where(runtime, user, lambda stored: episode in (None, stored.id) and thread in (None, stored.thread))


def cancel_where(runtime: Runtime, user: str, is_meant: Callable[[StoredEpisode], bool]) -> list[str]:
    """Close the unfinished episodes that `is_meant` selects, and return their ids.

    A model call in this process stops at once. A call in another process runs to its end, and its answer is dropped.
    """
    deps = runtime.dependencies(user)
    stores, running = deps.stores, []
    with stores.transaction():
        closing = [*filter(is_meant, stores.episodes.unfinished())]
        for stored in closing:
            running += runtime.running.of(user, stored.id)
            close_unfinished(stored, "cancelled", deps, runtime.running.shown(user, stored.id))
            # A process that still runs the episode can start nothing more, so the thread is freed now.
            stores.leases.revoke(thread_lease(user, stored.thread, ""))
    for turn in running:
        turn.stop.set()
    prune_checkpoints(runtime, user, [stored.id for stored in closing])
    return [stored.id for stored in closing]
