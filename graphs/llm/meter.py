"""Charges each model call to the daily budget, and writes it to the log."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from langchain_core.messages import AIMessage, BaseMessage

from wakeful.cognition.types.limits import count_tokens
from wakeful.cognition.types.trace import Log, ModelCall
from wakeful.graphs.llm import errors
from wakeful.graphs.llm.messages import traced
from wakeful.graphs.llm.providers import Route
from wakeful.graphs.llm.request import Request
from wakeful.memory.stores.budget import Budget


@dataclass
class MeteredCall:
    output_limit: int
    """The most tokens that the budget lets the model write."""
    response: AIMessage = field(init=False)
    """Set by whoever makes the call."""


@contextmanager
def metered(
    route: Route, request: Request, messages: Sequence[BaseMessage], output: int, budget: Budget, log: Log
) -> Iterator[MeteredCall]:
    """Reserve the cost of the call that is made inside the block, and settle it afterwards."""
    prompt = tuple(map(traced, messages))
    sent = ModelCall(role=request.role, model=route.name, prompt=prompt, tools=tuple(request.tools))
    reservation = budget.reserve(request.tokens, output)
    call = MeteredCall(reservation.output)
    try:
        yield call
    except BaseException as error:
        if errors.cost_nothing(error):  # otherwise the provider may have charged, so the reservation stands
            budget.settle(reservation, 0)
        log.calls.append(sent.model_copy(update={"error": errors.describe(route, error)}))
        raise
    response, usage = traced(call.response), call.response.usage_metadata
    read = (usage and usage["input_tokens"]) or reservation.prompt
    wrote = (usage and usage["output_tokens"]) or count_tokens(response.text + "".join(map(str, response.calls)))
    budget.settle(reservation, read + wrote)
    log.calls.append(sent.model_copy(update={"response": response, "input_tokens": read, "output_tokens": wrote}))
