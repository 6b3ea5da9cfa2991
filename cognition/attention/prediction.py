"""Predicts whether a tool call will succeed, checks the result, and pauses a tool that keeps failing."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from wakeful.cognition.types.clocks import is_misdated
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.patterns import accept_pattern, first_match
from wakeful.cognition.types.schemas import schema_problem

Expect = str | re.Pattern[str] | Mapping[str, Any] | Callable[[str], object] | None
"""Text or a pattern that the output holds, a JSON schema that it fits, or a test that it passes."""

MISSES_TO_REST = 3
REST = timedelta(minutes=10)


class Expectation(Frozen):
    text: str
    probability: float


class Prediction(Frozen):
    """An expectation, and whether the call met it."""

    probability: float
    met: bool
    time: datetime


def expectation(expect: Expect, record: Sequence[Prediction]) -> Expectation:
    """The probability is the tool's share of successes, drawn towards a half while there are few."""
    text = "it succeeds"
    if isinstance(expect, str | re.Pattern):
        text += f', and its output matches "{getattr(expect, "pattern", expect)}"'
    elif expect is not None:
        text += f", and its output {'fits its schema' if isinstance(expect, Mapping) else 'passes its test'}"
    return Expectation(text=text, probability=round((sum(p.met for p in record) + 1) / (len(record) + 2), 3))


def is_as_expected(expect: Expect, output: str) -> bool:
    if expect is None:
        return True
    if isinstance(expect, re.Pattern):
        flags = "".join(letter for letter in "aimsx" if expect.flags & getattr(re, letter.upper()))
        return first_match(f"(?{flags}){expect.pattern}" if flags else expect.pattern, output) is not None
    if isinstance(expect, str):
        with suppress(ValueError):  # plain text need not be a valid pattern
            return expect in output or first_match(accept_pattern(expect), output) is not None
        return False
    if isinstance(expect, Mapping):
        with suppress(ValueError, RecursionError):
            return not schema_problem(json.loads(output), dict(expect))
        return False
    return bool(expect(output))


def prediction_error(record: Sequence[Prediction]) -> float:
    """How surprising the misses were, newest first. Each later prediction halves an earlier one's weight."""
    return round(min(sum(p.probability * 0.5**age for age, p in enumerate(record) if not p.met), 1), 3)


def is_failing(record: Sequence[Prediction]) -> bool:
    return len(record) >= MISSES_TO_REST and not any(prediction.met for prediction in record[:MISSES_TO_REST])


def is_resting(record: Sequence[Prediction], now: datetime) -> bool:
    """Whether a failing tool is paused. It gets one more try after each pause."""
    return is_failing(record) and now < record[0].time + REST and not is_misdated(record[0].time, now)
