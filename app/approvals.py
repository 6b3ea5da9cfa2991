"""Approves or rejects a waiting call or proposal, from outside the turn that asked."""

from wakeful.app.runtime import Runtime
from wakeful.app.turns import Turn, stored_arrival
from wakeful.cognition.types.approvals import Decision
from wakeful.cognition.types.replies import Reply
from wakeful.graphs.cycle.approvals import adopt
from wakeful.tools.builtin.relayed import settle


def decide(runtime: Runtime, user: str, id_: str, status: Decision) -> Reply:
    """Store the decision. Then resume the turn of a waiting call, or put an approved proposal into effect.

    Repeating a decision is safe. If the turn was interrupted after the first time, the repeat finishes it.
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
