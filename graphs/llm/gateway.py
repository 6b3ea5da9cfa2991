"""The gateway is the one place where a model is called. It handles fallbacks, retries and timeouts."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.runnables import Runnable, RunnableConfig
from pydantic import Field, InstanceOf

from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.errors import ModelError, WakefulError
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.trace import Log, Role
from wakeful.graphs.llm import errors
from wakeful.graphs.llm.messages import CUT_OFF, Listener, for_sending_back, read_calls, visible, was_cut_off
from wakeful.graphs.llm.meter import MeteredCall, metered
from wakeful.graphs.llm.pictures import NOT_SHOWN, noted, pictures_in
from wakeful.graphs.llm.providers import UNKNOWN_CONTEXT, Endpoint, Route
from wakeful.graphs.llm.request import Request
from wakeful.memory.stores.budget import Budget
from wakeful.tools.threads import pause, wait

ModelChoice = str | Endpoint | InstanceOf[BaseChatModel]
Audience = Callable[[str | None], None]
"""Gets each piece of a draft as it is written, and None whenever the model starts a new draft."""

CLIPPED = "The prompt was too long for the model's context, so it was shown only in part. All is stored."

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
    history_tokens: int = Field(16_000, ge=0, description="The most history shown, up to a quarter of the context.")


@dataclass(frozen=True)
class Answer:
    message: AIMessage
    text: str
    calls: list[ToolCall]
    load: float
    """The share of the model's context that the prompt took."""
    cut_off: bool = False
    """The text ends early, at the output limit."""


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

    def call(self, request: Request, budget: Budget, log: Log, audience: Audience | None = None) -> Answer:
        """Ask the role's model, and then its fallbacks until one answers. Every try is paid for and logged."""
        failures: list[ModelError] = []
        for route in self._routes[request.role]:
            try:
                answer = self._call_with_retries(route, request, budget, log, audience)
            except ModelError as error:
                failures.append(error)
                continue
            if failures:
                log.warn(f"{failures[0]} {route.name} answered in its place.")
            return answer
        raise ModelError(" ".join(map(str, failures))) from failures[0].__cause__

    def meter(
        self, model: BaseChatModel, request: Request, budget: Budget, log: Log
    ) -> AbstractContextManager[MeteredCall]:
        """Pay for and log a call that a host makes itself, with its own model, limits and retries."""
        route = Route(model, {}, self._settings.timeout, None)
        return metered(route, request, request.turn, self._settings.output_tokens, budget, log)

    def _call_with_retries(
        self, route: Route, request: Request, budget: Budget, log: Log, audience: Audience | None
    ) -> Answer:
        """Call one model, and try again where a smaller prompt, no tools or a short wait may help."""
        context, tools = route.context, request.tools if route.takes_tools else ()
        retries, shrinks = 0, 0
        has_pictures = bool(pictures_in(*request.history, *request.turn))
        if is_blind := has_pictures and (route.model.profile or {}).get("image_inputs") is False:
            request = _without_pictures(request)
        while True:
            output = min(self._settings.output_tokens, context // 4)
            fitted = replace(request, tools=tools).fitted(context - output)
            try:
                message = self._call_once(route, fitted, output, budget, log, audience)
                break
            except WakefulError:
                raise
            except Exception as error:  # a boundary: every provider has errors of its own
                if errors.is_overflow(error) and shrinks < 2:
                    context, shrinks = min(context, fitted.tokens + output) * 2 // 3, shrinks + 1
                elif has_pictures and not is_blind and errors.may_reject_pictures(error):
                    request, is_blind = _without_pictures(request), True
                elif tools and errors.rejects_tools(error) and not _in_tool_loop(request):
                    tools = ()
                elif errors.is_transient(error) and not route.retries_itself and retries < self._settings.retries:
                    pause(0.5 * 3**retries)
                    retries += 1
                else:
                    raise ModelError(errors.advise(route, error)) from error
        if request.tools and route.takes_tools and not tools:
            route.takes_tools = False
            log.warn(f"The model {route.name} does not take tools, so the chat goes on without them.")
        log.warn(CLIPPED if fitted.clipped else None)
        blind = f"The model {route.name} cannot see pictures, so it was shown none. Choose one that can: wakeful init."
        log.warn(blind if is_blind else None)
        cut_off = was_cut_off(message) and not (message.tool_calls or message.invalid_tool_calls)
        log.warn(CUT_OFF if cut_off else None)
        calls = read_calls(message)
        load = min(fitted.tokens / context, 1)
        return Answer(for_sending_back(message, calls), visible(str(message.text)), calls, load, cut_off)

    def _call_once(
        self, route: Route, request: Request, output: int, budget: Budget, log: Log, audience: Audience | None
    ) -> AIMessage:
        messages = request.messages(mark_cache=type(route.model).__name__ == "ChatAnthropic")
        with metered(route, request, messages, output, budget, log) as call:
            limited, timeout = route.limited(call.output_limit), self._settings.timeout
            model = limited.bind_tools(request.tools) if request.tools else limited
            if audience:
                call.response = _stream(model, messages, audience, timeout)
            else:
                call.response = wait(
                    partial(model.invoke, messages, UNSTREAMED), partial(model.ainvoke, messages, UNSTREAMED), timeout
                )
        return call.response


def _stream(
    model: Runnable[Any, AIMessage], messages: list[BaseMessage], audience: Audience, timeout: float
) -> AIMessage:
    listener = Listener(audience)

    def listen() -> None:
        for chunk in model.stream(messages, UNSTREAMED):
            if not listener.on_text:
                return
            listener.hear(chunk)

    async def alisten() -> None:
        async for chunk in model.astream(messages, UNSTREAMED):
            listener.hear(chunk)

    audience(None)
    try:
        wait(listen, alisten, timeout)
    finally:
        listener.on_text = None  # a stream that timed out must not go on talking
    return listener.message()


def _without_pictures(request: Request) -> Request:
    history, turn = ([noted(each, NOT_SHOWN) for each in part] for part in (request.history, request.turn))
    return replace(request, history=history, turn=turn)


def _in_tool_loop(request: Request) -> bool:
    return any(isinstance(message, ToolMessage) for message in request.turn)
