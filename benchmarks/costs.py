"""The time that a piece of work takes, on the clock and on the CPU."""

import time
from collections.abc import Callable, Iterable, Sequence
from statistics import mean
from typing import NamedTuple


class Cost(NamedTuple):
    """In milliseconds."""

    wall: float
    cpu: float
    """Of all threads."""

    @classmethod
    def of(cls, work: Callable[[], object]) -> "Cost":
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        return cls((time.perf_counter() - wall) * 1000, (time.process_time() - cpu) * 1000)

    @classmethod
    def mean(cls, costs: Iterable["Cost"]) -> "Cost":
        """A median would hide the turns that write a batch to the index."""
        return cls(*map(mean, zip(*costs, strict=True)))


def summary(costs: Sequence[Cost]) -> str:
    (wall, cpu), p95 = Cost.mean(costs), sorted(costs)[len(costs) * 95 // 100].wall
    return f"mean {wall:.1f} ms, p95 {p95:.1f}, CPU {cpu:.1f}"
