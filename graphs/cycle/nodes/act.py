"""Act: hand the workspace to the responder, and read what it means to do."""

from wakeful.cognition.types.calls import ToolCall
from wakeful.graphs.cycle.episode import Episode
from wakeful.graphs.cycle.nodes.approve import request_approvals
from wakeful.graphs.cycle.nodes.validate import refresh_rules
from wakeful.graphs.cycle.responders import Response, Workspace
from wakeful.graphs.faculties import Faculties
from wakeful.tools.builtin.conversation import HELD, ask_user, refuse


def act(episode: Episode, faculties: Faculties) -> None:
    stores = faculties.stores
    stored = stores.episodes.get(episode.id)
    if stored is None or stored.finished:  # it was cancelled
        episode.finished, episode.pending = True, []
        return
    for problem in faculties.toolbox.servers.connect() if faculties.responder.is_model else ():
        episode.trace.warn(problem)
    # A host may replay this node from an old checkpoint. Calls that were planned then are not planned again.
    planned = Episode.model_validate_json(stored.progress) if stored.progress and not episode.pending else None
    if planned and planned.rounds >= episode.rounds:
        episode.become(planned)
    if not episode.pending:
        _respond(episode, faculties)
    if episode.pending:
        with stores.transaction():
            if (stored := stores.episodes.get(episode.id)) and not stored.finished:
                request_approvals(episode, faculties)
                stores.episodes.save_progress(episode.id, episode.model_dump_json())


def _respond(episode: Episode, faculties: Faculties) -> None:
    trace = episode.trace
    trace.tainted = episode.tainted
    workspace = Workspace(
        message=episode.message,
        items=[seat.bid for seat in episode.workspace if seat.since >= episode.shown_passes],
        rules=refresh_rules(episode, faculties),
        self_state=trace.self_state if faculties.settings.self_state.enabled else None,
    )
    response = faculties.responder.respond(workspace, episode, faculties)
    episode.shown_passes = len(trace.passes)
    _interpret(response, episode, faculties)


def _interpret(response: Response, episode: Episode, faculties: Faculties) -> None:
    def sound(name: str) -> ToolCall | None:
        return next((c for c in response.calls if c.name == name and not faculties.toolbox.objection(c)), None)

    episode.draft, episode.intent, episode.pending = response.text, "answered", list(response.calls)
    if refusal := sound(refuse.name):
        episode.draft, episode.intent, episode.pending = refusal.arguments["reason"], "declined", []
    elif question := sound(ask_user.name):
        asked = question.arguments["question"]
        episode.draft = response.text if asked in response.text else f"{response.text}\n\n{asked}".strip()
        episode.intent = "asked"
        if episode.pending == [question]:
            episode.answer(episode.pending.pop(), HELD)
    if episode.pending and episode.rounds >= faculties.settings.acting.passes:
        episode.intent, episode.pending = "pass_limit", []
