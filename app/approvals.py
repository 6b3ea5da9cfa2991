"""What a person can decide about an episode from outside it: to answer an approval, or to cancel."""

from wakeful.app.runtime import Runtime
from wakeful.app.turns import Turn, prune_checkpoints
from wakeful.cognition.types.approvals import Approval, Decision
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.limits import accept_name
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.trace import Trace
from wakeful.graphs.cycle.nodes.consolidate import close_unfinished
from wakeful.graphs.faculties import Faculties
from wakeful.memory.stores.leases import thread_lease
from wakeful.tools.base import Situation


def decide(runtime: Runtime, faculties: Faculties, id_: str, status: Decision) -> Turn | Reply:
    """Store the answer. A call's turn is returned, to be run on; a proposal is dealt with at once.

    Giving the same answer again is harmless, and finishes a turn that was cut short after the first.
    """
    stores = faculties.stores
    with stores.transaction():
        is_first = stores.approvals.answer(id_, status)
        approval = stores.approvals.get(id_)
        if approval.kind == "proposal":
            text = _adopt(approval, faculties) if is_first and status == "approved" else f"{status.capitalize()}."
            return Reply(text=text, outcome="answered", episode=approval.episode)
    is_ours = not stores.episodes.is_hosted(approval.episode)
    if not (stores.episodes.reply(approval.episode) or (is_ours and faculties.can_run(approval.tool))):
        text = f"{status.capitalize()}. The turn goes on when the program with {approval.tool} asks again."
        return Reply(text=text, outcome="awaiting_approval", episode=approval.episode)
    message = stores.episodes.message(approval.episode)
    return Turn(runtime, stores, message.text, approval.thread, approval.episode, answered=id_)


def cancel(runtime: Runtime, faculties: Faculties, episode: str | None) -> list[str]:
    """Close one unfinished episode, or all of them, and return the ids of those that were closed."""
    stores = faculties.stores
    with stores.transaction():
        if episode is not None and not stores.episodes.get(accept_name(episode, "episode")):
            raise NotFound(f"There is no episode {episode}.")
        closing = [stored for stored in stores.episodes.unfinished() if episode in (None, stored.id)]
        for stored in closing:
            close_unfinished(stored, stores, "cancelled")
            # Whoever still runs it can start nothing more, so the thread need not wait for them.
            stores.leases.revoke(thread_lease(stores.scope.user, stored.thread, ""))
    prune_checkpoints(runtime, stores, [stored.id for stored in closing])
    return [stored.id for stored in closing]


def _adopt(proposal: Approval, faculties: Faculties) -> str:
    stores, toolbox = faculties.stores, faculties.toolbox
    if objection := toolbox.objection(proposal.call):
        raise InvalidInput(f"Proposal {proposal.id} cannot be adopted. {objection}")
    message = stores.episodes.message(proposal.episode)
    trace = Trace(episode=proposal.episode, thread=proposal.thread, time=message.time, message=message.text)
    situation = Situation(
        stores,
        message,
        trace,
        tainted=False,
        evidence=[record.id for record in stores.memory.history(proposal.thread, 200)],
        approved=True,
    )
    return toolbox.offered()[proposal.tool].perform(proposal.call, situation).text
