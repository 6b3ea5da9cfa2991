"""Reflect: tell the model exactly what its draft failed. Earlier drafts and reflections stay in the prompt."""

from langchain_core.messages import HumanMessage

from wakeful.graphs.cycle import prompts
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.runs import Update


def reflect(state: State, deps: Dependencies) -> Update:
    return {
        "transcript": state.transcript_with(HumanMessage(prompts.reflection(state.problems, state.released))),
        "revisions_left": state.revisions_left - 1,
    }
