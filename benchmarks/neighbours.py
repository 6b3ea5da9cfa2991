"""How long one user's turns take while another, who has 100,000 records, does heavy work in the same home.

Usage: python benchmarks/neighbours.py [FOLDER [WORK ...]]

The two share a process, as they do under `wakeful serve`. With a folder, the large home is kept there and used again.
"""

import json
import random
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

import bulk
from costs import Cost, summary
from sentences import question, statement
from wakeful import Mind
from wakeful.testing import ScriptedModel

RECORDS = 100_000
IMPORTED = 5000


def heavy_work(mind: Mind, folder: Path) -> dict[str, Callable[[], object]]:
    chance, export = random.Random(4), folder / "export.jsonl"
    export.write_text("\n".join(json.dumps({"text": statement(chance)}) for _ in range(IMPORTED)))
    long = " ".join(statement(chance) for _ in range(12_000))[:999_000]
    mind.ask("My locker code is heron-5521")
    mind.ask("What is my locker code?")
    mind.memory.recall("This embeds those turns, so that erasing them throws the index away.")
    return {
        "preview": partial(mind.memory.erase, "heron-5521", dry_run=True),
        "message": partial(mind.ask, long, "long"),
        "import": partial(mind.imports.add, export),
        "erasure": partial(mind.memory.erase, "heron-5521"),
        "reindexing": lambda: (mind.memory.recall("kettle"), bulk.index(mind)),
        "everything": partial(mind.memory.erase, everything=True),
    }


def main(folder: Path, wanted: list[str]) -> None:
    chance, numbers = random.Random(5), count()
    model = ScriptedModel(lambda prompt: model.prompts.clear() or f"{statement(chance)} {statement(chance)}")
    with bulk.home(folder, RECORDS) as home, Mind(home, model=model, timezone="UTC", daily_tokens=10**9) as mind:
        other = mind.for_user("other")

        def turn() -> Cost:
            number = next(numbers)
            return Cost.of(partial(other.ask, (question if number % 2 else statement)(chance), f"t{number // 10}"))

        for name, work in heavy_work(mind, home).items():
            if wanted and name not in wanted:
                continue
            usual = Cost.mean([turn() for _ in range(40)][10:]).wall
            with ThreadPoolExecutor() as pool:
                started, running, during = time.perf_counter(), pool.submit(work), [turn()]
                while not running.done():
                    during.append(turn())
                running.result()
            slowest = max(during).wall
            print(f"{name}, {time.perf_counter() - started:.1f} s: {len(during)} turns, {summary(during)}")
            print(f"  the slowest took {slowest:.0f} ms, {slowest / usual:.1f} times the usual {usual:.0f}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch), sys.argv[2:])
