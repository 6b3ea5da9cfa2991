"""The one place where a model is called."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.runnables import Runnable, RunnableConfig
from pydantic import Field, InstanceOf

from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.errors import ModelError, WakefulError
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import count_tokens
from wakeful.cognition.types.trace import ModelCall, Role, Trace
from wakeful.graphs.llm import errors as failures
from wakeful.graphs.llm.messages import Listener, for_sending_back, read_calls, traced, visible, was_cut_off
from wakeful.graphs.llm.providers import UNKNOWN_CONTEXT, Endpoint, Route
from wakeful.graphs.llm.request import Request
from wakeful.memory.stores.budget import Budget
from wakeful.tools.steps import Steps, Wait, pause

ModelChoice = str | Endpoint | InstanceOf[BaseChatModel]

# A draft has not been validated, so LangGraph must not stream it to clients by itself.
UNSTREAMED: RunnableConfig = {"tags": ["nostream"]}


class GatewaySettings(Frozen):
    think: ModelChoice | None = Field(None, description="The model for background thinking, if not the main one.")
    judge: ModelChoice | None = Field(None, description="The model that judges rules, if not the main one.")
    fallbacks: tuple[ModelChoice, ...] = Field((), description="Models to try, in order, when a role's own fails.")
    timeout: float = Field(120, gt=0, description="Seconds that one call may take.")
    retries: int = Field(2, ge=0, le=5, description="Further tries after a 429, a 5xx or a lost connection.")
    context_tokens: int | None = Field(
        None, ge=512, description="The model's context size. Unset, it is LangChain's figure, or else 16,384."
    )
    output_tokens: int = Field(4096, ge=16, description="The most that one call may write.")
    history_tokens: int = Field(4000, ge=0, description="How much of a thread's history the prompt holds.")


@dataclass(frozen=True)
class Answer:
    message: AIMessage
    text: str
    calls: list[ToolCall]
    load: float
    """The share of the model's context that the prompt took."""


@dataclass(frozen=True)
class Audience:
    """Whoever watches a draft being written."""

    start: Callable[[], None]
    hear: Callable[[str], None]


class Gateway:
    def __init__(self, routes: Mapping[Role, Sequence[Route]], settings: GatewaySettings) -> None:
        self._routes = routes
        self._settings = settings

    def serves(self, role: Role) -> bool:
        return bool(self._routes.get(role))

    def describe(self, role: Role) -> str:
        """The role's models. This sets them up, which finds a missing package or key, but calls none."""
        return ", then ".join(f"{route.name} ({route.context:,} tokens)" for route in self._routes[role])

    def history_tokens(self) -> int:
        """How much history to keep, so that it is not what makes a prompt overflow."""
        return min(self._settings.history_tokens, self.context("act") // 4)

    def context(self, role: Role) -> int:
        try:
            return self._routes[role][0].context
        except (ModelError, IndexError):  # the call will report this or use a fallback, or the model is a host's
            return UNKNOWN_CONTEXT

    def call(self, request: Request, budget: Budget, trace: Trace, audience: Audience | None = None) -> Steps[Answer]:
        """The answer of the first of the role's models that gives one. Every try is paid for and traced."""
        errors: list[ModelError] = []
        for route in self._routes[request.role]:
            try:
                answer = yield from self._persist(route, request, budget, trace, audience)
            except ModelError as error:
                errors.append(error)
                continue
            if errors:
                trace.warn(f"{errors[0]} {route.name} answered in its place.")
            return answer
        raise ModelError(" ".join(map(str, errors))) from errors[0].__cause__

    def meter(
        self,
        model: BaseChatModel,
        messages: Sequence[BaseMessage],
        tools: Sequence[dict[str, Any]],
        exchange: Steps[AIMessage],
        budget: Budget,
        trace: Trace,
    ) -> Steps[AIMessage]:
        """Pay for and trace a call that a host makes itself, with its own model, limits and retries."""
        route, request = Route(model, {}, self._settings.timeout, None), Request("act", "", messages, tools=tools)
        return _metered(route, request, messages, self._settings.output_tokens, lambda _: exchange, budget, trace)

    def _persist(
        self, route: Route, request: Request, budget: Budget, trace: Trace, audience: Audience | None
    ) -> Steps[Answer]:
        """Call one model, and try again where a smaller prompt, no tools or a short wait may help."""
        context, tools = route.context, request.tools if route.takes_tools else ()
        retries, shrinks = 0, 0
        while True:
            output = min(self._settings.output_tokens, context // 4)
            fitted = replace(request, tools=tools).fitted(context - output)
            try:
                message = yield from self._try(route, fitted, output, budget, trace, audience)
                break
            except WakefulError:
                raise
            except Exception as error:  # a boundary: every provider has errors of its own
                if failures.is_overflow(error) and shrinks < 2:
                    context, shrinks = min(context, fitted.tokens + output) * 2 // 3, shrinks + 1
                elif tools and failures.rejects_tools(error) and not _in_tool_loop(request):
                    tools = ()
                elif failures.is_passing(error) and not route.retries_itself and retries < self._settings.retries:
                    yield from pause(0.5 * 3**retries)
                    retries += 1
                else:
                    raise ModelError(failures.advise(route, error)) from error
        if request.tools and route.takes_tools and not tools:
            route.takes_tools = False
            trace.warn(f"The model {route.name} does not take tools, so the chat goes on without them.")
        if fitted.clipped:
            trace.warn("The turn was too long for the model's context, so it was shown only in part. All is stored.")
        if was_cut_off(message) and not (message.tool_calls or message.invalid_tool_calls):
            trace.warn("The model was cut off at its output limit. Raise output_tokens under [gateway].")
        calls = read_calls(message)
        load = min(fitted.tokens / context, 1)
        return Answer(for_sending_back(message, calls), visible(str(message.text)), calls, load)

    def _try(
        self, route: Route, request: Request, output: int, budget: Budget, trace: Trace, audience: Audience | None
    ) -> Steps[AIMessage]:
        messages = request.messages(mark_cache=type(route.model).__name__ == "ChatAnthropic")

        def exchange(allowed: int) -> Steps[AIMessage]:
            model = route.limited(allowed)
            bound = model.bind_tools(request.tools) if request.tools else model
            return (yield from self._exchange(bound, messages, audience))

        return (yield from _metered(route, request, messages, output, exchange, budget, trace))

    def _exchange(
        self, model: Runnable[Any, AIMessage], messages: list[BaseMessage], audience: Audience | None
    ) -> Steps[AIMessage]:
        timeout = self._settings.timeout
        if audience is None:
            return (
                yield from Wait(
                    lambda: model.invoke(messages, UNSTREAMED), lambda: model.ainvoke(messages, UNSTREAMED), timeout
                )
            )
        listener = Listener(audience.hear)

        def listen() -> None:
            for chunk in model.stream(messages, UNSTREAMED):
                if not listener.on_text:
                    return
                listener.hear(chunk)

        async def alisten() -> None:
            async for chunk in model.astream(messages, UNSTREAMED):
                listener.hear(chunk)

        audience.start()
        try:
            yield from Wait(listen, alisten, timeout)
        finally:
            listener.on_text = None  # a stream that timed out must not go on talking
        return listener.message()


def _metered(
    route: Route,
    request: Request,
    messages: Sequence[BaseMessage],
    output: int,
    exchange: Callable[[int], Steps[AIMessage]],
    budget: Budget,
    trace: Trace,
) -> Steps[AIMessage]:
    """Reserve a call's cost, make it with the output that is allowed, settle, and trace it."""
    prompt = tuple(map(traced, messages))
    sent = ModelCall(role=request.role, model=route.name, prompt=prompt, tools=tuple(request.tools))
    reservation = budget.reserve(request.tokens, output)
    try:
        message = yield from exchange(reservation.output)
    except BaseException as error:
        if failures.cost_nothing(error):  # otherwise the provider may have charged, so the reservation stands
            budget.settle(reservation, 0)
        trace.calls.append(sent.model_copy(update={"error": failures.told(route, error)}))
        raise
    response, usage = traced(message), message.usage_metadata
    read = (usage and usage["input_tokens"]) or reservation.prompt
    wrote = (usage and usage["output_tokens"]) or count_tokens(response.text + "".join(map(str, response.calls)))
    budget.settle(reservation, read + wrote)
    trace.calls.append(sent.model_copy(update={"response": response, "input_tokens": read, "output_tokens": wrote}))
    return message


def _in_tool_loop(request: Request) -> bool:
    return any(isinstance(message, ToolMessage) for message in request.turn)
