"""How many tokens the workspace may take of the model's context."""

from wakeful.graphs.cycle.prompts import SYSTEM
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.llm.request import Request

MIN_TOKENS = 200


def workspace_tokens(deps: Dependencies) -> int:
    """At most a fifth of the context, and half of what the system message, the tools and the reply leave free."""
    if not deps.has_model:
        return deps.settings.attention.tokens
    context, head = deps.gateway.context("act"), Request("act", SYSTEM, [], tools=deps.toolbox.schemas()).tokens
    return min(deps.settings.attention.tokens, context // 5, max((context * 3 // 4 - head) // 2, MIN_TOKENS))
