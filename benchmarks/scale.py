"""The time of one recall at 10,000 and at 100,000 records.

Usage: python benchmarks/scale.py [FOLDER]

Embedding the records takes minutes. With a folder, the homes are kept there and used again.
"""

import random
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median, quantiles

from sentences import question, statement
from wakeful import Mind

SIZES = (10_000, 100_000)
QUERIES = 400
START = datetime(2024, 1, 1, tzinfo=UTC)


def records(count: int) -> list[dict]:
    """Two years of threads, twenty records each."""
    chance, step = random.Random(1), timedelta(days=730) / count
    return [
        {"id": number, "text": statement(chance), "time": START + number * step, "thread": f"t{number // 20}"}
        for number in range(count)
    ]


def queries() -> list[str]:
    """One in four names a month, which doubles the searches."""
    chance = random.Random(2)
    months = (f" in {START + timedelta(days=chance.randrange(730)):%B %Y}?" for _ in range(QUERIES))
    return [question(chance).replace("?", "?" if number % 4 else month) for number, month in enumerate(months)]


def measure(home: Path, count: int) -> float:
    with Mind(home, timezone="UTC") as mind:
        started = time.perf_counter()
        added = mind.memory.ingest(records(count)).added
        mind.runtime.home.index.fill(mind.runtime.stores(mind.user).vectors.space())
        print(f"{count:,} records: {added:,} added and indexed in {time.perf_counter() - started:.0f} s", flush=True)
        took = []
        for query in queries():
            started = time.perf_counter()
            mind.memory.recall(query)
            took.append((time.perf_counter() - started) * 1000)
    p95 = quantiles(took, n=20)[-1]
    print(f"  median {median(took):.1f} ms, p95 {p95:.1f} ms", flush=True)
    return p95


def main(folder: Path) -> None:
    small, large = (measure(folder / str(count), count) for count in SIZES)
    print(f"p95 grew {large / small:.2f} times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
