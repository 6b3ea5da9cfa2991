"""Execute: run the planned calls through the journal."""

from dataclasses import replace

from langchain_core.messages import HumanMessage

from wakeful.cognition.types.calls import ToolCall, ToolResult
from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.episode import Episode
from wakeful.graphs.deliberation.graph import deliberate
from wakeful.graphs.faculties import Faculties
from wakeful.tools.base import Situation
from wakeful.tools.executor import run_call

REJECTED = ToolResult(text="Not run: the user rejected this call. Do not try it again.", status="not_run")


def execute(episode: Episode, faculties: Faculties) -> None:
    """The draft that came with the calls stands only if they were all bookkeeping, and all succeeded."""
    toolbox = faculties.toolbox
    for problem in toolbox.servers.connect():  # this process may have taken the turn over
        episode.trace.warn(problem)
    situation = situation_of(episode, faculties)
    while episode.pending:
        call, step = episode.pending[0], len(episode.trace.tools)
        result = outcome_of(call, step, episode, situation, faculties)
        episode.answer(episode.pending.pop(0), result)
        tool = toolbox.offered().get(call.name)
        if result.status != "ok" or not (tool and tool.traits.bookkeeping):
            episode.draft = None
    episode.rounds += 1
    if not episode.draft and episode.rounds >= toolbox.settings.passes:
        episode.append(HumanMessage(prompts.LAST_ROUND))


def situation_of(episode: Episode, faculties: Faculties) -> Situation:
    # These calls were planned before any of their results was read, so those results do not taint them.
    evidence = [*episode.sources, *episode.history, episode.message.id]
    return Situation(
        faculties.stores,
        episode.message,
        episode.trace,
        episode.tainted,
        evidence,
        background=bool(episode.errand),
        goal=episode.goal,
        deliberate=lambda question: deliberate(question, episode.briefing, episode.trace, faculties),
    )


def outcome_of(call: ToolCall, step: int, episode: Episode, situation: Situation, faculties: Faculties) -> ToolResult:
    if step in episode.approvals and faculties.stores.approvals.get(episode.approvals[step]).status != "approved":
        return REJECTED
    if step in episode.refused:
        return ToolResult(text=episode.refused[step], status="not_run")
    return run_call(faculties.toolbox, call, step, replace(situation, approved=step in episode.approvals))
