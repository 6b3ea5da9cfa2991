"""Charges each model call to the daily budget, and writes it to the log."""

from collections.abc import Callable, Iterator, Sequence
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
    route: Route,
    request: Request,
    messages: Sequence[BaseMessage],
    output: int,
    budget: Budget,
    log: Log,
    keep_log: Callable[[], object] = lambda: None,
) -> Iterator[MeteredCall]:
    """Reserve tokens for the call that is made inside the block, and settle the real cost afterwards.

    The call is logged before it is sent, at the reserved cost, which is what is charged if no answer comes. `keep_log`
    runs in the transaction that makes the reservation.
    """
    sent = ModelCall(
        role=request.role, model=route.name, prompt=tuple(map(traced, messages)), tools=tuple(request.tools)
    )
    with budget.scope.db.transaction():
        reservation = budget.reserve(request.tokens, output)
        sent = sent.model_copy(update={"input_tokens": reservation.prompt, "output_tokens": reservation.output})
        log.calls.append(sent)
        keep_log()
    call = MeteredCall(reservation.output)
    try:
        yield call
    except BaseException as error:
        if errors.cost_nothing(error):  # otherwise the provider may have charged, so the reservation stands
            budget.settle(reservation, 0)
            sent = log.amend(sent, input_tokens=0, output_tokens=0)
        log.amend(sent, error=errors.describe(route, error))
        raise
    response, usage = traced(call.response), call.response.usage_metadata
    read = (usage and usage["input_tokens"]) or reservation.prompt
    wrote = (usage and usage["output_tokens"]) or count_tokens(response.text + "".join(map(str, response.calls)))
    budget.settle(reservation, read + wrote)
    log.amend(sent, response=response, input_tokens=read, output_tokens=wrote)
