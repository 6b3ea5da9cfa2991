"""Approve: find the calls that need a person, and wait for one. No other phase interrupts a run."""

from langgraph.types import interrupt

from wakeful.cognition.rules.policy import addresses, needs_approval
from wakeful.cognition.types.approvals import says_yes
from wakeful.cognition.types.records import TOOL
from wakeful.cognition.types.trust import ASSISTANT
from wakeful.graphs.cycle.episode import Episode
from wakeful.graphs.faculties import Faculties

QUESTION = 'Run this call? Answer "yes" or "no".'


def request_approvals(episode: Episode, faculties: Faculties) -> None:
    """Store a request for each planned call that needs approval, has not run, and has no request yet."""
    stores, toolbox = faculties.stores, faculties.toolbox
    offered = toolbox.offered()
    given = _given_addresses(episode, faculties) if episode.tainted else set()
    for step, call in enumerate(episode.pending, len(episode.trace.tools)):
        if step in episode.approvals or step in episode.refused or stores.journal.result(episode.id, step):
            continue
        if objection := toolbox.objection(call):
            episode.refused[step] = objection
            continue
        in_doubt = stores.journal.is_in_doubt(call)
        traits = offered[call.name].traits
        if reason := needs_approval(call, traits, tainted=episode.tainted, given=given, in_doubt=in_doubt):
            episode.approvals[step] = stores.approvals.request("call", episode.id, episode.thread, call, reason)
            episode.unanswered.append(episode.approvals[step])
    _drop_answered(episode, faculties)


def approve(episode: Episode, faculties: Faculties) -> None:
    """Get the answer to one request. With one interrupt to a run of this node, no answer can meet the wrong call."""
    if episode.unanswered:
        put_to_person(episode.unanswered[0], faculties)
        _drop_answered(episode, faculties)


def put_to_person(id_: str, faculties: Faculties) -> None:
    book = faculties.stores.approvals
    approval = book.get(id_)
    # It interrupts even if the answer has come another way meanwhile, or the value that resumes it would be left
    # for the next interrupt to take.
    answer = interrupt({**approval.model_dump(mode="json"), "question": QUESTION})
    book.decide(approval.id, "approved" if says_yes(answer) else "rejected")


def _drop_answered(episode: Episode, faculties: Faculties) -> None:
    episode.unanswered = [id_ for id_ in episode.unanswered if faculties.stores.approvals.get(id_).status == "pending"]


def _given_addresses(episode: Episode, faculties: Faculties) -> set[str]:
    """The addresses in what the user and the sources said. One that the model wrote first does not count as given."""
    records = faculties.stores.records.get([episode.message.id, *episode.history, *episode.sources])
    given = {a for r in records if r.speaker != ASSISTANT and r.episode != episode.id for a in addresses(r.text)}
    given |= addresses(episode.message.text)
    written: set[str] = set()
    outputs = {record.id: record.text for record in records if record.source.startswith(TOOL)}
    for event in episode.trace.tools:
        written |= addresses(str(event.call))
        given |= {a for source in event.result.sources for a in addresses(outputs.get(source, ""))} - written
    return given
