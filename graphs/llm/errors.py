"""Reads a provider's error: what kind it is, and what the user can do about it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from langchain_core.exceptions import ContextOverflowError

from wakeful.cognition.types.errors import explain
from wakeful.graphs.llm.providers import Route

_OVERFLOW = r"context[ _](?:length|size|window)|too (?:long|large|many tokens)|maximum (?:number of tokens|context)"
_OUTPUT_LIMIT = r"at most \d+ completion tokens|number of output tokens|range of max_tokens"
_TOOLS = r"(?:tools?|tool[ _](?:use|choice|call(?:s|ing))|function[ _]call(?:s|ing))"
_NO_TOOLS = (
    rf"(?:not|n't|no endpoints found that) support {_TOOLS}(?![\w\[]| with| of)"
    rf"|\b{_TOOLS}\W* (?:is |are )?(?:currently )?(?:not (?:supported|enabled|available)|unsupported)"
    rf"|(?:unsupported|unrecognized|unknown) (?:request )?(?:param\w*|argument|field)(?: supplied)?\W+tools(?![\w\[.])"
    r"|--enable-auto-tool-choice|--jinja"
)
_NO_CREDIT = r"insufficient[ _](?:quota|balance|credits)|credit[ _]balance|(?:spend|usage)_limit_|RequestsPerDay"
_NO_KEY = r"no API key|could not resolve authentication"
_RESPONSES_ONLY = r"(?:use|only supported in) /?v1/responses"
_CODE_IN_BODY = re.compile(r"""\bcode["']?: ?["']?([45]\d\d)\b""")
_TYPES_IN_BODY = {"overloaded_error": 529, "api_error": 500, "rate_limit_error": 429, "(status code: -1)": 500}

# Errors are known by the names of their classes, since the clients use three HTTP libraries between them.
_NEVER_SENT = {"ConnectError", "ConnectTimeout", "ClientConnectorError", "ConnectionRefusedError"}
_DISCONNECTED = {"ModelConnectionError", "TransportError", "ClientConnectionError", "ClientPayloadError"}
_TIMED_OUT = {"TimedOut", "ModelTimeoutError", "TimeoutException", "TimeoutError"}

_CLIENT_CHANGES: dict[str, dict[str, Any]] = {
    r"use \W?max_completion_tokens|max_tokens\W+is (?:not |un)supported": {"limit_name": "max_completion_tokens"},
    _RESPONSES_ONLY: {"use_responses_api": True},
    r"reasoning_content.{0,60}(?:passed back|missing)|missing \W?reasoning_content": {"always_reasons": True},
    r"(?:extra_forbidden|unknown|unrecognized|unsupported).{0,60}stream_options": {"stream_usage": False},
}
_REMEDIES_BY_WORDING = {
    _NO_CREDIT: "The account is out of credit or quota. Add some with the provider, or choose another model",
    _OUTPUT_LIMIT: "Lower output_tokens under [gateway]",
    _RESPONSES_ONLY: "Give the model object use_responses_api=True",
}
_REMEDIES_BY_STATUS = {
    402: _REMEDIES_BY_WORDING[_NO_CREDIT],
    403: "Check that the key may use this model",
    404: "Check the model's name and WAKEFUL_BASE_URL",
    429: "It is rate limited. Try again later",
}


def status(error: BaseException) -> int | None:
    """The HTTP status. For an error that came in the body of a 200 response, the status that the body names."""
    if code := _http_status(error):
        return code
    text = _text(error)
    found = _CODE_IN_BODY.search(text)
    return int(found[1]) if found else next((code for kind, code in _TYPES_IN_BODY.items() if kind in text), None)


def is_overflow(error: Exception) -> bool:
    """LangChain's own error class misses the wording of local servers."""
    is_named = _says(error, _OVERFLOW) and not _says(error, _OUTPUT_LIMIT) and status(error) != 429
    return is_named or isinstance(error, ContextOverflowError)


def rejects_tools(error: Exception) -> bool:
    """Whether the model takes no tools at all. An error about one tool, one call or another API does not count."""
    is_named = status(error) in (400, 404, 422, 500, 501) and _says(error, _NO_TOOLS)
    return (is_named and not _says(error, _RESPONSES_ONLY)) or isinstance(error, NotImplementedError)


def may_reject_pictures(error: Exception) -> bool:
    """Whether pictures might be the cause. Servers word this in too many ways, so a retry without them decides."""
    return status(error) in (400, 413, 415, 422) or _says(error, r"image|vision|multi-?modal")


def rejects_thinking(error: Exception) -> bool:
    """Whether Anthropic rejected a thinking block's signature, which happens if the prompt before it has changed."""
    return status(error) == 400 and _says(error, r"invalid \W?signature\W? in \W?thinking")


def client_changes(error: Exception) -> dict[str, Any]:
    """The settings of the client that the server asks to have changed, if any."""
    asked = (changes for pattern, changes in _CLIENT_CHANGES.items() if _says(error, pattern))
    return next(asked, {}) if status(error) in (400, 404, 422) else {}


def is_transient(error: Exception) -> bool:
    """Whether a retry may succeed. A timeout is not retried, since it has already taken too long."""
    if _is_a(error, _TIMED_OUT) or _says(error, _NO_CREDIT):
        return False
    if code := status(error):
        return code in (408, 429) or code >= 500
    return bool(getattr(error, "is_retryable", False)) or _is_disconnected(error)


def retry_after(error: Exception) -> float | None:
    """The seconds that the server asks us to wait. Gemini says so in the body."""
    headers: Any = next((response.headers for response in _responses(error)), {})
    in_body = re.search(r"retryDelay\W+([\d.]+)s", _text(error))
    asked = headers.get("retry-after") or (in_body[1] if in_body else "")
    if re.fullmatch(r"\d+(?:\.\d+)?", asked):
        return float(asked)
    with suppress(ValueError, TypeError):  # it is not a date either, so our own wait applies
        return max((parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds(), 0)
    return None


def cost_nothing(error: BaseException) -> bool:
    """Whether the request was surely turned away before a model worked on it."""
    never_sent = _is_a(error, _NEVER_SENT) or type(error) is ConnectionError or _says(error, _NO_KEY)
    return never_sent or _http_status(error) is not None or isinstance(error, NotImplementedError)


def describe(route: Route, error: BaseException) -> str:
    return explain(Exception(route.redacted(_text(error)) or type(error).__name__), 200)


def advise(route: Route, error: Exception) -> str:
    return f"The model {route.name} failed: {describe(route, error).rstrip('.')}. {remedy(route, error)}."


def remedy_for_tools(error: Exception) -> str:
    if _says(error, "--enable-auto-tool-choice"):
        return "Start vLLM with --enable-auto-tool-choice and --tool-call-parser"
    return (
        "Start llama.cpp with --jinja" if _says(error, "--jinja") else "Choose a model that takes tools: wakeful init"
    )


def remedy(route: Route, error: Exception) -> str:
    code = status(error) or 0
    if worded := next((advice for pattern, advice in _REMEDIES_BY_WORDING.items() if _says(error, pattern)), None):
        return worded
    if is_overflow(error):
        return "Set context_tokens under [gateway] to the model's context size"
    if rejects_tools(error):
        return remedy_for_tools(error)
    if code == 401 or _says(error, rf"{_NO_KEY}|API key not valid|valid API key"):
        return f"Check the key: {route.key_name}"
    if _is_a(error, _TIMED_OUT - {"TimeoutError"}) and not _is_a(error, _NEVER_SENT):
        return "If it is only slow, raise timeout under [gateway]"
    if _is_disconnected(error):
        return "Check that the server is running, and WAKEFUL_BASE_URL"
    if seconds := retry_after(error):
        return f"It is {'rate limited' if code == 429 else 'busy'}. Try again in {seconds:.0f} s"
    if code == 400 and _says(error, r"(?:invalid|unknown|not a valid) model|model not exist"):
        code = 404
    otherwise = "Try again" if is_transient(error) else "Run `wakeful doctor`, or choose another model: wakeful init"
    return _REMEDIES_BY_STATUS.get(code, otherwise)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _is_a(error: BaseException, classes: set[str]) -> bool:
    return any(kind.__name__ in classes for each in _chain(error) for kind in type(each).__mro__)


def _is_disconnected(error: BaseException) -> bool:
    return _is_a(error, _DISCONNECTED) or isinstance(error, ConnectionError)


def _responses(error: BaseException) -> list[Any]:
    found = (getattr(each, name, None) for each in _chain(error) for name in ("response", "raw_response"))
    return [response for response in found if hasattr(response, "headers")]


def _http_status(error: BaseException) -> int | None:
    holders = [*_chain(error), *_responses(error)]
    codes = (getattr(holder, name, None) for holder in holders for name in ("status_code", "status"))
    return next((code for code in codes if isinstance(code, int) and code >= 400), None)


def _text(error: BaseException) -> str:
    """The error's message, with the response body added, since some clients leave that out."""
    text, body = str(error), getattr(error, "body", None)
    if body and type(error).__name__ == "ResponseValidationError":
        return str(body)
    return f"{text} {body}" if body and "{" not in text else text


def _says(error: BaseException, pattern: str) -> bool:
    return bool(re.search(pattern, _text(error), re.IGNORECASE))
