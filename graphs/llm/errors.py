"""Reads a provider's error: what kind it is, and what the user can do about it."""

import re

from langchain_core.exceptions import ContextOverflowError, ModelConnectionError, ModelTimeoutError

from wakeful.cognition.types.errors import explain
from wakeful.graphs.llm.providers import Route
from wakeful.tools.threads import TimedOut

_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window)|too (?:long|large|many tokens)|maximum (?:number of tokens|context)", re.I
)
_NO_TOOLS = re.compile(r"\btool|function[ _]call", re.IGNORECASE)
_BAD_CALL = re.compile(r"pars(?:e|ing)|schema|generat", re.IGNORECASE)  # tools work, but one call or schema did not
_REMEDIES = {
    401: "Check the key: WAKEFUL_API_KEY, or the provider's own variable",
    403: "Check that the key may use this model",
    404: "Check the model's name and WAKEFUL_BASE_URL",
    429: "It is rate limited or out of credit. Try again later",
}


def status(error: BaseException) -> int | None:
    code = getattr(error, "status_code", None)
    return code if isinstance(code, int) else None


def is_overflow(error: Exception) -> bool:
    """LangChain's own error class misses the wording of local servers."""
    return isinstance(error, ContextOverflowError) or (status(error) != 429 and bool(_OVERFLOW.search(str(error))))


def rejects_tools(error: Exception) -> bool:
    refused = status(error) in (400, 404, 422, 500, 501) and bool(_NO_TOOLS.search(str(error)))
    return (refused and not _BAD_CALL.search(str(error))) or isinstance(error, NotImplementedError)


def may_reject_pictures(error: Exception) -> bool:
    """Servers word this in too many ways to list, and asking again without the pictures tells."""
    return status(error) in (400, 413, 415, 422) or bool(re.search(r"image|vision|multi-?modal", str(error), re.I))


def is_transient(error: Exception) -> bool:
    """Whether the same request may well succeed in a moment. A timeout has taken long enough already."""
    return bool(getattr(error, "is_retryable", False)) and not isinstance(error, ModelTimeoutError)


def cost_nothing(error: BaseException) -> bool:
    """Whether the request was surely turned away before a model worked on it."""
    never_arrived = isinstance(error, ModelConnectionError) and type(error.__cause__).__name__ == "ConnectError"
    return never_arrived or status(error) is not None or isinstance(error, NotImplementedError)


def describe(route: Route, error: BaseException) -> str:
    return explain(Exception(route.redacted(str(error)) or type(error).__name__), 200)


def advise(route: Route, error: Exception) -> str:
    if is_overflow(error):
        remedy = "Set context_tokens under [gateway] to the model's context size"
    elif isinstance(error, TimedOut | ModelTimeoutError):
        remedy = "If it is only slow, raise timeout under [gateway]"
    elif isinstance(error, ModelConnectionError):
        remedy = "Check that the server is running, and WAKEFUL_BASE_URL"
    else:
        remedy = _REMEDIES.get(status(error) or 0, "Try again")
    return f"The model {route.name} failed: {describe(route, error).rstrip('.')}. {remedy}."
