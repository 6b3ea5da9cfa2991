"""The built-in tools that read and write memory."""

from pydantic import Field

from wakeful.cognition.calls import ToolResult
from wakeful.cognition.fences import quoted
from wakeful.cognition.frozen import Frozen
from wakeful.cognition.trust import weakest
from wakeful.memory.search.recall import Filters
from wakeful.tools.tool import Situation, builtin


class Search(Frozen):
    query: str = Field(description="May name people and dates.")


@builtin(Search)
def search_memory(arguments: Search, situation: Situation) -> ToolResult:
    """Search everything that was ever said, when the workspace lacks what you need."""
    hits = situation.stores.recall.search(arguments.query, 8, Filters(), skip=[situation.message.id])
    hits = [hit for hit in hits if hit.is_worth_showing]
    return ToolResult(
        text="\n".join(quoted(hit.excerpt, hit.trust, hit.time, hit.speaker) for hit in hits) or "Nothing was found.",
        trust=weakest(["agent", *(hit.trust for hit in hits)]),
        sources=tuple(hit.id for hit in hits),
    )
