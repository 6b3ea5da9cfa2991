"""Plots over time. Every position is a percentage from the left or the top, so that a plot fits any width."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from wakeful.memory.stores.budget import Spending


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime

    def place(self, time: datetime) -> float:
        return round(100 * ((time - self.start) / (self.end - self.start)), 2) if self.end > self.start else 100

    def stretch(self, since: datetime, until: datetime | None) -> tuple[float, float]:
        """The left and width of a span. The shortest is still wide enough to see."""
        left = min(self.place(since), 98)
        return left, round(max(self.place(until or self.end) - left, 2), 2)


class Point(NamedTuple):
    x: float
    y: float
    time: datetime
    value: float


class Bar(NamedTuple):
    x: float
    height: float
    background_height: float
    spent: Spending


class Bars(NamedTuple):
    top: int
    """The tokens that the top of the plot stands for."""
    width: float
    days: list[Bar]


def curve(shares: Sequence[tuple[datetime, float]]) -> list[Point]:
    """Values from 0 to 1, evenly spaced. Episodes come in bursts, which a true time axis would pile into one spike."""
    step = 100 / max(len(shares) - 1, 1)
    return [
        Point(round(number * step, 2), round(100 * (1 - min(share, 1)), 1), time, share)
        for number, (time, share) in enumerate(shares)
    ]


def bars(days: Sequence[Spending]) -> Bars:
    top, slot = _round_up(max(1000, *(day.tokens for day in days))), 100 / len(days)
    placed = [
        Bar(slot * (number + 0.15), 100 * day.tokens / top, 100 * day.background / top, day)
        for number, day in enumerate(days)
    ]
    return Bars(top, slot * 0.7, placed)


def _round_up(count: int) -> int:
    unit: int = 10 ** (len(str(count)) - 1)
    return math.ceil(count / unit) * unit
