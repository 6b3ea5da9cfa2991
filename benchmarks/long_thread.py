"""Time per turn and the growth of the home over one long thread, with a model that answers at once.

Usage: python benchmarks/long_thread.py [TURNS]
"""

import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from sentences import question, statement
from wakeful import Mind
from wakeful.testing import FakeClock, ScriptedModel


def size(home: str) -> int:
    return sum(file.stat().st_size for file in Path(home).rglob("*") if file.is_file())


def main(turns: int) -> None:
    chance, clock, seconds = random.Random(1), FakeClock(), []
    model = ScriptedModel(lambda prompt: f"{statement(chance)} {statement(chance)}")
    with tempfile.TemporaryDirectory() as home:
        with Mind(home, model=model, clock=clock, timezone="UTC"):
            pass
        empty = size(home)
        with Mind(home, model=model, clock=clock, timezone="UTC", daily_tokens=10**9) as mind:
            for turn in range(turns):
                clock.advance(minutes=20)
                message = question(chance) if turn % 2 else statement(chance)
                started = time.perf_counter()
                mind.ask(message)
                seconds.append(time.perf_counter() - started)
                model.prompts.clear()
        grown = size(home) - empty
    tenth = turns // 10
    print(
        "median ms a turn, by tenth:",
        *(f"{median(seconds[at : at + tenth]) * 1000:.0f}" for at in range(0, turns, tenth)),
    )
    print(f"the home grew by {grown / turns / 1000:.1f} KB a turn")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
