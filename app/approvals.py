"""Answers an approval, or cancels an episode, from outside the turn."""

from collections.abc import Callable

from wakeful.app.runtime import Runtime
from wakeful.app.turns import Turn, prune_checkpoints, stored_arrival
from wakeful.cognition.types.approvals import Decision
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.limits import accept_name
from wakeful.cognition.types.replies import Reply
from wakeful.graphs.cycle.approvals import adopt
from wakeful.graphs.cycle.episodes import close_unfinished
from wakeful.memory.stores.episodes import StoredEpisode
from wakeful.memory.stores.leases import thread_lease
from wakeful.tools.builtin.relayed import settle


def decide(runtime: Runtime, user: str, id_: str, status: Decision) -> Reply:
    """Store the answer. A call's turn then goes on, and an approved proposal takes effect.

    Giving the same answer again is harmless, and finishes a turn that was cut short after the first.
    """
    deps = runtime.dependencies(user)
    stores = deps.stores
    with stores.approvals.answering(id_, status) as (approval, is_first):
        if approval.is_relayed and is_first:
            return Reply(text=settle(approval, stores), outcome="answered", episode=approval.episode)
        if approval.kind == "proposal":
            text = adopt(approval, deps) if is_first and status == "approved" else f"{status.capitalize()}."
            return Reply(text=text, outcome="answered", episode=approval.episode)
    if reply := stores.episodes.reply(approval.episode):
        return reply
    if stores.episodes.is_hosted(approval.episode) or not runtime.can_run(approval.tool):
        text = f"{status.capitalize()}. The turn goes on when the program with {approval.tool} asks again."
        return Reply(text=text, outcome="awaiting_approval", episode=approval.episode)
    return Turn(runtime, user, stored_arrival(approval.episode, stores.episodes), resume=True).ask()


def cancel(runtime: Runtime, user: str, episode: str | None, thread: str | None = None) -> list[str]:
    """Close one unfinished episode, that of a thread, or all of them, and return their ids."""
    if episode is not None and not runtime.stores(user).episodes.get(accept_name(episode, "episode")):
        raise NotFound(f"There is no episode {episode}.")
    return cancel_where(runtime, user, lambda stored: episode in (None, stored.id) and thread in (None, stored.thread))


def cancel_where(runtime: Runtime, user: str, is_meant: Callable[[StoredEpisode], bool]) -> list[str]:
    """A model call in this process ends at once. One in another is waited for, and its answer dropped."""
    deps = runtime.dependencies(user)
    stores, running = deps.stores, []
    with stores.transaction():
        closing = [*filter(is_meant, stores.episodes.unfinished())]
        for stored in closing:
            running += runtime.running.of(user, stored.id)
            close_unfinished(stored, "cancelled", deps, runtime.running.shown(user, stored.id))
            # Whoever still runs it can start nothing more, so the thread need not wait for them.
            stores.leases.revoke(thread_lease(user, stored.thread, ""))
    for turn in running:
        turn.stop.set()
    prune_checkpoints(runtime, user, [stored.id for stored in closing])
    return [stored.id for stored in closing]
