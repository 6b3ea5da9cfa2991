"""The gateway is the one place where a model is called. It handles fallbacks, retries and timeouts."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial

from langchain_core.exceptions import ModelAPIError
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage

from wakeful.cognition.types.calls import ToolCall
from wakeful.cognition.types.errors import ModelError, WakefulError
from wakeful.cognition.types.limits import MAX_TEXT_BYTES
from wakeful.cognition.types.trace import Log, Role
from wakeful.graphs.llm import errors
from wakeful.graphs.llm.attempts import Attempts
from wakeful.graphs.llm.clients import tools_for
from wakeful.graphs.llm.finish_reasons import broken_by, refusal_in, was_cut_off
from wakeful.graphs.llm.messages import CUT_OFF, for_sending_back, read_calls, text_of, visible
from wakeful.graphs.llm.meter import MeteredCall, metered
from wakeful.graphs.llm.providers import UNKNOWN_CONTEXT, Route, failing
from wakeful.graphs.llm.request import Request
from wakeful.graphs.llm.settings import GatewaySettings
from wakeful.graphs.llm.streaming import UNSTREAMED, Listener, read_stream
from wakeful.graphs.llm.thinking import end_of_unmarked_thinking, thinks_apart
from wakeful.memory.stores.budget import Budget
from wakeful.memory.stores.outages import Outage, Outages
from wakeful.tools.threads import Stop, Stopped, wait

Audience = Callable[[str | None], None]
"""Gets each piece of a draft as it is written, and None whenever the model starts a new draft."""

THINKING_SHOWN = (
    "The model's thinking came with no opening tag, so it was streamed as if it were the reply. "
    "Turn on the server's reasoning parser."
)


@dataclass(frozen=True)
class Answer:
    message: AIMessage
    text: str
    calls: list[ToolCall]
    load: float
    """The share of the model's context that the prompt took."""
    refused: bool = False
    """The model refused, or its provider's filter stopped it. The text says so."""


@dataclass(frozen=True)
class Gateway:
    """Calls models. The routes are shared. Copies add a user's `outages`, a turn's `stop` and a node's `keep_log`."""

    routes: Mapping[Role, Sequence[Route]]
    settings: GatewaySettings
    outages: Outages | None = None
    stop: Stop | None = None
    """Ends a call at once, with `Stopped`."""
    keep_log: Callable[[], object] = lambda: None
    """Called just before a request is sent, to store the log that now includes it."""

    def serves(self, role: Role) -> bool:
        return bool(self.routes.get(role))

    def describe(self, role: Role) -> str:
        """The role's models. This sets them up, which finds a missing package or key, but calls none."""
        return ", then ".join(f"{route.name} ({route.context:,} tokens)" for route in self.routes[role])

    def failing(self) -> dict[Role, Outage]:
        return failing(self.routes, self.outages) if self.outages else {}

    def history_tokens(self) -> int:
        """How much history to keep, so that it is not what makes a prompt overflow."""
        return min(self.settings.history_tokens, self.context("act") // 4)

    def context(self, role: Role) -> int:
        try:
            return self.routes[role][0].context
        except (ModelError, IndexError):  # the call will report this or use a fallback, or the model is a host's
            return UNKNOWN_CONTEXT

    def call(self, request: Request, budget: Budget, log: Log, audience: Audience | None = None) -> Answer:
        """Ask the role's model, and then its fallbacks until one answers. Every try is paid for and logged."""
        failures: list[ModelError] = []
        routes = self.routes[request.role]
        for route in routes:
            try:
                answer = self._call_with_retries(route, request, budget, log, audience)
            except ModelError as error:
                failures.append(error)
                continue
            if failures:
                log.warn(f"{failures[0]} {route.name} answered in its place.")
            if self.outages:
                self.outages.end(routes[0].name)
            return answer
        if self.outages:
            cause = failures[0].__cause__
            remedy = errors.remedy(routes[0], cause) if isinstance(cause, Exception) else "Run `wakeful doctor`"
            self.outages.begin(routes[0].name, remedy)
        raise ModelError(" ".join(map(str, failures))) from failures[0].__cause__

    def meter(
        self, model: BaseChatModel, request: Request, budget: Budget, log: Log
    ) -> AbstractContextManager[MeteredCall]:
        """Charge and log a call that a host makes itself, with its own model, limits and retries."""
        route = Route(model, {}, self.settings.timeout, None)
        return metered(route, request, request.turn, self.settings.output_tokens, budget, log)

    def _call_with_retries(
        self, route: Route, request: Request, budget: Budget, log: Log, audience: Audience | None
    ) -> Answer:
        """Call one model, and try again where a changed request or a short wait may help."""
        settings = self.settings
        attempts = Attempts(
            route, request, output=settings.output_tokens, retries=settings.retries, timeout=settings.timeout
        )
        while True:
            try:
                call = self._call_once(route, attempts.fitted, attempts.output, budget, log, audience)
                break
            except (WakefulError, Stopped):
                raise
            except Exception as error:  # a boundary: every provider has errors of its own
                if not attempts.recover(error, self.stop):
                    raise ModelError(errors.advise(route, error)) from error
        attempts.report(log)
        message, load = call.response, min(attempts.fitted.tokens / attempts.context, 1)
        if refusal := refusal_in(message):
            return Answer(AIMessage(visible(refusal)), visible(refusal), [], load, refused=True)
        if len(str(message.text).encode(errors="replace")) > MAX_TEXT_BYTES:
            raise ModelError(f"The model {route.name} wrote more than 1 MB. Check that its server keeps to the limit.")
        calls = read_calls(message)
        if was_cut_off(message) and not calls:
            log.warn(CUT_OFF)
            if call.output_limit < settings.output_tokens:
                log.warn(f"The model's context or the daily cap left room for only {call.output_limit:,} tokens.")
        text = _read_text(message, route, log, was_streamed=bool(audience))
        return Answer(for_sending_back(message, calls), text, calls, load)

    def _call_once(
        self, route: Route, request: Request, output: int, budget: Budget, log: Log, audience: Audience | None
    ) -> MeteredCall:
        messages = request.messages(mark_cache=type(route.model).__name__ == "ChatAnthropic")
        with metered(route, request, messages, output, budget, log, self.keep_log) as call:
            limited, timeout = route.limited(call.output_limit), self.settings.timeout
            model = limited.bind_tools(tools_for(limited, request.tools)) if request.tools else limited
            if audience:
                audience(None)
                listener = Listener(audience, may_think_unmarked=route.may_think_unmarked)
                call.response = read_stream(model, messages, listener, timeout, self.stop)
            else:
                invoke = partial(model.invoke, messages, UNSTREAMED)
                call.response = wait(invoke, partial(model.ainvoke, messages, UNSTREAMED), timeout, self.stop)
            if reason := broken_by(call.response):
                raise ModelAPIError(f'the server broke off its answer, with the finish reason "{reason}"')
        return call


def _read_text(message: AIMessage, route: Route, log: Log, *, was_streamed: bool) -> str:
    """The visible text. It also tells the route how this model marks its thinking, for the next stream."""
    text = str(message.text)
    if thinks_apart(message):
        return text_of(message)
    if end_of_unmarked_thinking(text):
        log.warn(THINKING_SHOWN if was_streamed and not route.may_think_unmarked else None)
        route.thinks_unmarked = True
    elif was_cut_off(message):
        if route.thinks_unmarked:
            return ""  # it never got as far as its answer
    elif text and route.thinks_unmarked is None:
        route.thinks_unmarked = False
    return visible(text)
