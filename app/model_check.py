"""Tests that a model can stream and call tools, for `wakeful init` and `doctor`, and says how to fix it if not."""

from dataclasses import dataclass, replace
from secrets import randbelow

from langchain_core.messages import HumanMessage

from wakeful.app.mind import Mind
from wakeful.app.settings import Settings
from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.errors import ModelError
from wakeful.cognition.types.trace import Log, Trace
from wakeful.graphs.llm.context_size import served_context
from wakeful.graphs.llm.messages import tool_message
from wakeful.graphs.llm.request import Request

RECOMMENDED_CONTEXT = 8192
TOOL = "get_test_number"
_SCHEMA = {
    "type": "function",
    "function": {
        "name": TOOL,
        "description": "Gives the number of a test.",
        "parameters": {"type": "object", "properties": {"test": {"type": "string"}}, "required": ["test"]},
    },
}
_ASK = f'Call {TOOL} for the test "setup". Then reply with only the number that it gives.'
_WITHOUT_TOOLS = "Chat and recall work, but the model cannot keep facts, set reminders or look things up."
_FOR_TOOLS = (
    "Choose a model that was trained for tools. Start llama.cpp with --jinja, "
    "or vLLM with --enable-auto-tool-choice and the model's --tool-call-parser."
)


@dataclass(frozen=True)
class ModelCheck:
    summary: str
    problems: list[str]


def check_model(mind: Mind) -> ModelCheck:
    """Ask the model to call a tool and to repeat its result. Only the token cost is stored."""
    runtime, number = mind.runtime, str(1000 + randbelow(9000))
    trace, budget = Trace(episode="", thread="", time=runtime.now(), message=""), runtime.stores(mind.user).budget
    request = Request("act", "Be brief.", [HumanMessage(_ASK)], tools=[*runtime.toolbox.schemas(), _SCHEMA])
    answer = runtime.gateway.call(request, budget, trace, lambda _: None)
    if not any(call.name == TOOL and not call.defect for call in answer.calls):
        did, problems = "answered", [f"It did not call the tool that it was asked to. {_WITHOUT_TOOLS} {_FOR_TOOLS}"]
    else:
        results = [tool_message(c, ToolResult(text=number if c.name == TOOL else "Not run.")) for c in answer.calls]
        try:
            answer = runtime.gateway.call(
                replace(request, turn=[*request.turn, answer.message, *results]), budget, trace
            )
        except ModelError as error:
            raise ModelError(f"The model called a tool, but the server did not take its result. {error}") from error
        if number in answer.text.replace(",", ""):
            did, problems = "called a tool and read its result", []
        else:
            did, problems = "called a tool", [f"It did not use the tool's result. {_FOR_TOOLS}"]
    return ModelCheck(f"{trace.calls[-1].model} {did}, in {trace.tokens:,} tokens.", [*trace.warnings, *problems])


def call_failing_models(mind: Mind) -> None:
    """Make a small call to each model whose last call failed. Success clears its outage, and failure raises."""
    deps = mind.runtime.dependencies(mind.user)
    for role in deps.gateway.failing():
        deps.gateway.call(Request(role, "Be brief.", [HumanMessage("Reply with OK.")]), deps.budget, Log())


def context_on_server(settings: Settings) -> int | None:
    """The context size that the model's server reports, if any.

    A model named `ollama:...` is skipped, because each request to Ollama's own API sets the size.
    """
    endpoint = settings.endpoint
    return served_context(endpoint) if endpoint and endpoint.parts[0] != "ollama" else None


def context_problems(served: int, assumed: int) -> list[str]:
    """Warnings if the server's context is small, or smaller than the size that prompts are fitted to."""
    problems = []
    if assumed > served:
        problems += [
            f"The server gives the model {served:,} tokens of context, but prompts may take {assumed:,}. "
            f"Set context_tokens = {served} under [gateway], or run `wakeful init`."
        ]
    if served < RECOMMENDED_CONTEXT:
        problems += [
            f"A context of {served:,} tokens leaves little room for history and memory. "
            f"Give it {RECOMMENDED_CONTEXT:,} or more, with Ollama's OLLAMA_CONTEXT_LENGTH, llama.cpp's -c "
            "or vLLM's --max-model-len, and run `wakeful init` again."
        ]
    return problems
