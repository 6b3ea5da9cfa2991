"""Answers an approval, or cancels an episode, from outside the turn."""

from wakeful.app.runtime import Runtime
from wakeful.app.turns import Turn, prune_checkpoints, stored_arrival
from wakeful.cognition.types.approvals import Decision
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.limits import accept_name
from wakeful.cognition.types.replies import Reply
from wakeful.graphs.cycle.approvals import adopt
from wakeful.graphs.cycle.episodes import close_unfinished
from wakeful.memory.stores.leases import thread_lease
from wakeful.tools.builtin.relayed import settle


def decide(runtime: Runtime, user: str, id_: str, status: Decision) -> Reply:
    """Store the answer. A call's turn then goes on, and an approved proposal takes effect.

    Giving the same answer again is harmless, and finishes a turn that was cut short after the first.
    """
    deps = runtime.dependencies(user)
    stores = deps.stores
    with stores.transaction():
        is_first = stores.approvals.answer(id_, status)
        approval = stores.approvals.get(id_)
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


def cancel(runtime: Runtime, user: str, episode: str | None) -> list[str]:
    """Close one unfinished episode, or all of them, and return the ids of those that were closed."""
    deps = runtime.dependencies(user)
    stores = deps.stores
    with stores.transaction():
        if episode is not None and not stores.episodes.get(accept_name(episode, "episode")):
            raise NotFound(f"There is no episode {episode}.")
        closing = [stored for stored in stores.episodes.unfinished() if episode in (None, stored.id)]
        for stored in closing:
            close_unfinished(stored, "cancelled", deps)
            # Whoever still runs it can start nothing more, so the thread need not wait for them.
            stores.leases.revoke(thread_lease(user, stored.thread, ""))
    prune_checkpoints(runtime, user, [stored.id for stored in closing])
    return [stored.id for stored in closing]
