"""A record's metadata, which is the caller's own JSON, and the filters on it."""

import json
import math
from collections.abc import Mapping
from typing import Any

from wakeful.cognition.types.errors import InputTooLarge, InvalidInput
from wakeful.cognition.types.limits import storable

MAX_BYTES = 16_000
MAX_DEPTH = 10
MAX_FILTER_KEYS = 20
MAX_FILTER_VALUES = 500
Scalar = str | int | float | bool
_EXAMPLE = '{"team": "red", "year": [2025, 2026]}'


def accept_metadata(given: object) -> dict[str, Any]:
    """A copy that every database gives back unchanged."""
    if not isinstance(given, Mapping):
        raise InvalidInput(f"The metadata must be a dict, not {type(given).__name__}.")
    _check(dict(given), "metadata", 0)
    text = json.dumps(dict(given), ensure_ascii=False)
    if len(text.encode()) > MAX_BYTES:
        raise InputTooLarge(f"The metadata is over the limit of {MAX_BYTES:,} bytes of JSON. Put long text in `text`.")
    return dict(json.loads(text))


def accept_filter(given: object) -> dict[str, list[Scalar]]:
    """For each key, the values of which a record must have one."""
    if not isinstance(given, Mapping):
        raise InvalidInput(f"The metadata filter must be a dict, such as {_EXAMPLE}.")
    wanted = {key: list(value) if isinstance(value, list | tuple | set) else [value] for key, value in given.items()}
    for key, values in wanted.items():
        if not all(isinstance(value, Scalar) for value in values):
            raise InvalidInput(f"The filter on {key!r} must be text, a number, a boolean or a list of those.")
    _check(wanted, "filter", 0)
    if len(wanted) > MAX_FILTER_KEYS or sum(map(len, wanted.values())) > MAX_FILTER_VALUES:
        raise InvalidInput(f"A metadata filter may have {MAX_FILTER_KEYS} keys and {MAX_FILTER_VALUES} values at most.")
    return wanted


def read_filter(text: str | None) -> dict[str, list[Scalar]]:
    """A filter that was written as JSON, in a URL or a command."""
    try:
        return accept_filter({} if text is None else json.loads(text))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InvalidInput(f"The metadata filter must be JSON, such as {_EXAMPLE}.") from error


def _check(value: object, place: str, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InvalidInput(f"The metadata is nested more than {MAX_DEPTH} deep.")
    if isinstance(value, dict):
        for key, inner in value.items():
            if not isinstance(key, str) or storable(key) != key:
                raise InvalidInput(f"The keys of {place} must be plain text, and {key!r} is not.")
            _check(inner, f"{place}[{key!r}]", depth + 1)
    elif isinstance(value, list):
        for at, inner in enumerate(value):
            _check(inner, f"{place}[{at}]", depth + 1)
    elif problem := _problem(value):
        raise InvalidInput(f"{place} {problem}.")


def _problem(value: object) -> str | None:
    match value:
        case str() if storable(value) != value:
            return "has a NUL or a lone surrogate, which cannot be stored"
        case int() if not -(2**63) <= value < 2**63:
            return "does not fit in 64 bits. Give it as text"
        case float() if not math.isfinite(value):
            return f"is {value}, which JSON does not have. Give None"
        case str() | int() | float() | None:
            return None
    return f"is of type {type(value).__name__}. Give text, a number, a boolean, None, a list or a dict"
