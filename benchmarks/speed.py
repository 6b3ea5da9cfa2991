"""What a turn, an idle heartbeat and a start cost, beside the stack that a LangGraph user would build by hand.

Usage: python benchmarks/speed.py [FOLDER]

Embedding 100,000 memories takes minutes. With a folder, the homes are kept there and used again.
"""

import multiprocessing
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import rival
import stacks
from scale import records
from sentences import question, statement
from wakeful import Mind
from wakeful.testing import ScriptedModel

TURNS = 200
WARM_UP = 10
THREAD_LENGTH = 10


class Cost(NamedTuple):
    wall: float
    cpu: float
    """Of all threads."""
    peak_mb: float


def measure(work: Callable[[int], object], count: int) -> Cost:
    """Medians, in milliseconds."""
    walls, cpus = [], []
    for number in range(WARM_UP + count):
        wall, cpu = time.perf_counter(), time.process_time()
        work(number)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return Cost(median(walls[WARM_UP:]) * 1000, median(cpus[WARM_UP:]) * 1000, peak)


@contextmanager
def wakeful(folder: Path, memories: list[dict], model: ScriptedModel) -> Iterator[stacks.Turn]:
    with Mind(folder, model=model, timezone="UTC", daily_tokens=10**9) as mind:
        mind.memory.ingest(memories)
        mind.memory.recall("The first search fills the vector index.")
        yield mind.ask


STACKS = {"hand-built": stacks.hand_built, "Wakeful": wakeful, "mem0": rival.turns}


def fill(stack: str, folder: Path, count: int) -> None:
    with STACKS[stack](folder, records(count), ScriptedModel()):
        (folder / "filled").touch()


def take_turns(stack: str, folder: Path) -> Cost:
    chance, run = random.Random(), time.time_ns()
    model = ScriptedModel(lambda prompt: f"{statement(chance)} {statement(chance)}")
    with STACKS[stack](folder, [], model) as turn:

        def one(number: int) -> None:
            turn(question(chance) if number % 2 else statement(chance), f"{run}-{number // THREAD_LENGTH}")
            model.prompts.clear()

        return measure(one, TURNS)


def idle_heartbeat(folder: Path) -> Cost:
    with Mind(folder, model=ScriptedModel(), timezone="UTC") as mind:
        mind.ask("I have just been here")
        return measure(lambda _: mind.tick(), TURNS)


def apart(work: Callable[..., Cost | None], *arguments: object) -> Cost:
    """In a process of its own, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def turns(stack: str, folder: Path, count: int) -> Cost:
    home = folder / f"{stack}-{count}"
    if not (home / "filled").exists():
        home.mkdir(parents=True, exist_ok=True)
        apart(fill, stack, home, count)
    cost = apart(take_turns, stack, home)
    print(f"{stack}, {count:,} memories: {cost.wall:.1f} ms a turn, {cost.cpu:.1f} of CPU, {cost.peak_mb:.0f} MB")
    return cost


def start(*command: str) -> float:
    return measure(lambda _: subprocess.run(command, check=True, capture_output=True), 10).wall


def main(folder: Path) -> None:
    costs = {stack: turns(stack, folder, 3000) for stack in STACKS}
    ours = costs["Wakeful"].wall
    print(f"  a turn takes {ours / costs['hand-built'].wall:.2f} times the hand-built one")
    idle = apart(idle_heartbeat, folder / "Wakeful-3000").wall
    print(f"an idle heartbeat: {idle:.2f} ms, {idle / ours:.1%} of a turn")
    langgraph = start(sys.executable, "-c", "import langgraph.graph")
    for name, command in {
        "import wakeful": (sys.executable, "-c", "import wakeful"),
        "wakeful --help": (str(Path(sys.executable).with_name("wakeful")), "--help"),
    }.items():
        took = start(*command)
        print(f"{name}: {took:.0f} ms, {took / langgraph:.1%} of importing langgraph.graph ({langgraph:.0f} ms)")
    small, large = (turns("Wakeful", folder, count).wall for count in (10_000, 100_000))
    print(f"  ten times the memories take {large / small:.2f} times as long")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
