"""Retries of one request to one model: what each try sends, and what to change after a failure."""

from dataclasses import replace

from wakeful.cognition.types.trace import Log
from wakeful.graphs.llm import errors
from wakeful.graphs.llm.pictures import NOT_SHOWN, noted, pictures_in
from wakeful.graphs.llm.providers import Route
from wakeful.graphs.llm.request import Request
from wakeful.graphs.llm.thinking import without_thinking_blocks
from wakeful.tools.threads import Stop, pause

CLIPPED = "The prompt was too long for the model's context, so it was shown only in part. All is stored."
THINKING_LEFT_OUT = "The prompt changed during the turn, so the model went on without its earlier thinking."
SHRINKS = 2


class Attempts:
    def __init__(self, route: Route, request: Request, *, output: int, retries: int, timeout: float) -> None:
        self._route = route
        self._request = request
        self._most_output = output
        self._retries = 0 if route.retries_itself else retries
        self._seconds_left = timeout
        """How long all the remaining waits between tries may take together."""
        self._retried = self._shrunk = 0
        self._warnings: list[str] = []
        self._no_tools = route.no_tools if request.tools else None
        self.context = route.context
        if self._has_pictures and (route.model.profile or {}).get("image_inputs") is False:
            self._leave_out_pictures()
        self._prepare()

    def recover(self, error: Exception, stop: Stop | None) -> bool:
        """Get ready for another try, if the error says what to change or a wait may help."""
        if self._change(error) or self._wait(error, stop):
            self._prepare()
            return True
        return False

    def report(self, log: Log) -> None:
        """After a successful try, warn about what was left out. Only success shows that leaving it out was the fix."""
        if self._no_tools:
            self._route.no_tools = self._no_tools
            log.warn(f"The model {self._route.name} does not take tools, so it was offered none. {self._no_tools}.")
        log.warn(CLIPPED if self.fitted.clipped else None)
        for warning in self._warnings:
            log.warn(warning)

    def _prepare(self) -> None:
        self._model = self._route.model
        assured = min(self._most_output, self.context // 4)
        request = replace(self._request, tools=()) if self._no_tools else self._request
        self.fitted = request.fitted(self.context - assured)
        self.output = self._most_output
        if self._shrunk or self._route.knows_context:  # some servers reject a limit that the context has no room for
            left = self.context - self.fitted.tokens * 5 // 4  # our count is an estimate
            self.output = min(self.output, max(left, assured))

    def _change(self, error: Exception) -> bool:
        request = self._request
        if self._route.apply_client_changes(self._model, errors.client_changes(error)):
            return True
        if errors.is_overflow(error):
            self.context = min(self.context, self.fitted.tokens + self.output) * 2 // 3
            self._shrunk += 1
            return self._shrunk <= SHRINKS
        if errors.rejects_tools(error):
            if not self.fitted.tools or any(message.type == "tool" for message in request.turn):
                return False
            self._no_tools = errors.remedy_for_tools(error)
            return True
        if errors.rejects_thinking(error) and THINKING_LEFT_OUT not in self._warnings:
            self._request = replace(request, turn=[*map(without_thinking_blocks, request.turn)])
            self._warnings.append(THINKING_LEFT_OUT)
            return True
        if self._has_pictures and errors.may_reject_pictures(error):
            self._leave_out_pictures()
            return True
        return False

    def _wait(self, error: Exception, stop: Stop | None) -> bool:
        if self._retried >= self._retries or not errors.is_transient(error):
            return False
        asked = errors.retry_after(error)
        seconds = 0.5 * 3**self._retried if asked is None else asked
        if seconds > self._seconds_left:
            return False
        pause(seconds, stop)
        self._retried, self._seconds_left = self._retried + 1, self._seconds_left - seconds
        return True

    @property
    def _has_pictures(self) -> bool:
        return bool(pictures_in(*self._request.history, *self._request.turn))

    def _leave_out_pictures(self) -> None:
        request, name = self._request, self._route.name
        history, turn = ([noted(each, NOT_SHOWN) for each in part] for part in (request.history, request.turn))
        self._request = replace(request, history=history, turn=turn)
        self._warnings.append(
            f"The model {name} cannot see pictures, so it was shown none. Choose one that can: wakeful init."
        )
