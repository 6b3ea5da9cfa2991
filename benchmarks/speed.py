"""What a turn and an idle heartbeat cost, beside the stack that a LangGraph user would build by hand.

Usage: python benchmarks/speed.py [FOLDER]

Embedding 100,000 memories takes minutes. With a folder, the homes are kept there and used again.
"""

import multiprocessing
import os
import random
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import rival
import stacks
from scale import records
from sentences import question, statement
from wakeful import Mind
from wakeful.testing import FakeClock, ScriptedModel

ROUNDS = 30
THREAD_LENGTH = 10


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


def converse(stack: str, home: Path, pipe: Connection) -> None:
    """Time a thread of turns for each name that comes down the pipe, and at the end send the peak memory."""
    chance = random.Random(time.time_ns())
    model = ScriptedModel(lambda prompt: f"{statement(chance)} {statement(chance)}")
    with STACKS[stack](home, [], model) as turn:
        while thread := pipe.recv():
            messages = [(question if number % 2 else statement)(chance) for number in range(THREAD_LENGTH)]
            costs = [Cost.of(partial(turn, message, thread)) for message in messages]
            model.prompts.clear()
            time.sleep(0.05)  # so that what a stack has left running is not in the next one's way
            pipe.send(costs)
    pipe.send(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def apart(work: Callable[..., None], *arguments: object) -> BaseProcess:
    """In a process of its own, so that its peak memory is its own."""
    process = multiprocessing.get_context("spawn").Process(target=work, args=arguments, daemon=True)
    process.start()
    return process


@contextmanager
def filled(stack: str, folder: Path, count: int) -> Iterator[Path]:
    """A copy of the stack's home, so that every run starts from the same number of memories."""
    home = folder / f"{stack}-{count}"
    if not (home / "filled").exists():
        home.mkdir(parents=True, exist_ok=True)
        apart(fill, stack, home, count).join()
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        shutil.copytree(home, scratch, dirs_exist_ok=True)
        os.sync()
        yield Path(scratch)


def race(folder: Path, *entrants: tuple[str, int]) -> list[float]:
    """The mean turn of each stack and size. They go in rotation, since a machine's speed drifts by the minute."""
    with ExitStack() as homes:
        pipes = {}
        for stack, count in entrants:
            pipes[stack, count], theirs = multiprocessing.Pipe()
            apart(converse, stack, homes.enter_context(filled(stack, folder, count)), theirs)
            theirs.close()
        costs: dict[tuple[str, int], list[Cost]] = {entrant: [] for entrant in entrants}
        for number in range(1 + ROUNDS):
            for entrant, pipe in pipes.items():
                pipe.send(f"thread-{number}")
                costs[entrant] += pipe.recv()
        means = {entrant: Cost.mean(found[THREAD_LENGTH:]) for entrant, found in costs.items()}  # past a warm-up
        for (stack, count), pipe in pipes.items():
            pipe.send(None)
            wall, cpu = means[stack, count]
            print(f"{stack}, {count:,} memories: {wall:.1f} ms a turn, {cpu:.1f} of CPU, {pipe.recv():.0f} MB")
    return [cost.wall for cost in means.values()]


def idle_heartbeat(folder: Path, count: int, turn: float) -> None:
    """With the user just gone, and then away for hours."""
    clock, model = FakeClock(datetime.now(UTC)), ScriptedModel()
    with filled("Wakeful", folder, count) as home, Mind(home, model=model, clock=clock, timezone="UTC") as mind:
        mind.ask("I have just been here")
        for hours in (0, 2):
            clock.advance(hours=hours)
            idle = median(Cost.of(mind.tick).wall for _ in range(200))
            print(f"an idle heartbeat, {count:,} memories, after {hours} h: {idle:.2f} ms, {idle / turn:.1%} of a turn")


def main(folder: Path) -> None:
    theirs, ours, _ = race(folder, *((stack, 3000) for stack in STACKS))
    print(f"  a turn takes {ours / theirs:.2f} times the hand-built one")
    idle_heartbeat(folder, 3000, ours)
    small, large = race(folder, ("Wakeful", 10_000), ("Wakeful", 100_000))
    print(f"  ten times the memories take {large / small:.2f} times as long")
    idle_heartbeat(folder, 100_000, large)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
