"""Execute: run the planned calls through the journal."""

from langchain_core.messages import HumanMessage

from wakeful.graphs import prompts
from wakeful.graphs.episode import Episode
from wakeful.graphs.faculties import Faculties
from wakeful.tools.steps import Steps
from wakeful.tools.tool import Situation


def execute(episode: Episode, faculties: Faculties) -> Steps[None]:
    """The draft that came with the calls stands only if they were all bookkeeping, and all succeeded."""
    toolbox = faculties.toolbox
    evidence = [*episode.sources, *episode.history, episode.message.id]
    situation = Situation(faculties.stores, episode.message, episode.trace, episode.tainted, evidence)
    while episode.pending:
        call = episode.pending[0]
        result = yield from toolbox.run(call, len(episode.trace.tools), situation)
        episode.answer(episode.pending.pop(0), result)
        if result.status != "ok" or not toolbox.is_bookkeeping(call):
            episode.draft = None
    episode.rounds += 1
    if not episode.draft and episode.rounds >= faculties.settings.acting.passes:
        episode.append(HumanMessage(prompts.LAST_ROUND))
