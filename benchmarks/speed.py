"""What a turn costs: beside the stack that a LangGraph user would build by hand, and as memory grows.

Usage: python benchmarks/speed.py [FOLDER [RACE ...]]

The races are `stacks`, `documents` and `million`. The last takes 20 minutes to set up. With a folder, the homes are
kept there and used again.
"""

import multiprocessing
import os
import random
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from statistics import median

import bulk
import stacks
from costs import Cost, summary
from scale import records
from sentences import question, statement
from wakeful import Mind
from wakeful.testing import FakeClock, ScriptedModel

ROUNDS = 30
THREAD_LENGTH = 10


@contextmanager
def wakeful(folder: Path, memories: list[dict], model: ScriptedModel) -> Iterator[stacks.Turn]:
    with Mind(folder, model=model, timezone="UTC", daily_tokens=10**9) as mind:
        mind.memory.ingest(memories)
        bulk.index(mind)
        yield mind.ask


@contextmanager
def with_documents(folder: Path, memories: list[dict], model: ScriptedModel) -> Iterator[stacks.Turn]:
    """Also 50 documents on the same subjects as the talk: forty of 200 KB, and ten of 1 MB."""
    chance, sizes = random.Random(7), [200_000] * 40 + [1_000_000] * 10 if memories else []
    texts = (" ".join(statement(chance) for _ in range(size // 70))[:size] for size in sizes)
    with wakeful(folder, [*memories, *({"text": text, "speaker": "user"} for text in texts)], model) as turn:
        yield turn


STACKS = {"hand-built": stacks.hand_built, "Wakeful": wakeful, "documents": with_documents}


def fill(stack: str, folder: Path, count: int) -> None:
    if stack == "Wakeful" and count >= 10_000:
        with Mind(folder, timezone="UTC") as mind:
            bulk.fill(mind, count)
            bulk.index(mind)
    else:
        with STACKS[stack](folder, records(count), ScriptedModel()):
            pass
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
        timed = {entrant: found[THREAD_LENGTH:] for entrant, found in costs.items()}  # past a warm-up
        for (stack, count), pipe in pipes.items():
            pipe.send(None)
            print(f"{stack}, {count:,} memories: {summary(timed[stack, count])}, {pipe.recv():.0f} MB")
    return [Cost.mean(found).wall for found in timed.values()]


def idle_heartbeat(folder: Path, count: int, turn: float) -> None:
    """With the user just gone, and then away for hours."""
    clock, model = FakeClock(datetime.now(UTC)), ScriptedModel()
    with filled("Wakeful", folder, count) as home, Mind(home, model=model, clock=clock, timezone="UTC") as mind:
        mind.ask("I have just been here")
        for hours in (0, 2):
            clock.advance(hours=hours)
            idle = median(Cost.of(mind.tick).wall for _ in range(200))
            print(f"an idle heartbeat, {count:,} memories, after {hours} h: {idle:.2f} ms, {idle / turn:.1%} of a turn")


def main(folder: Path, races: list[str]) -> None:
    if "stacks" in races:
        theirs, ours = race(folder, ("hand-built", 3000), ("Wakeful", 3000))
        print(f"  a turn takes {ours / theirs:.2f} times the hand-built one")
        idle_heartbeat(folder, 3000, ours)
    if "documents" in races:
        without, with_them = race(folder, ("Wakeful", 3000), ("documents", 3000))
        print(f"  with 50 large documents a turn takes {with_them / without:.2f} times as long")
    if "million" in races:
        small, middling, large = race(folder, *(("Wakeful", count) for count in (10_000, 100_000, 1_000_000)))
        print(f"  a turn takes {middling / small:.2f} and {large / small:.2f} times as long as at 10,000")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch), sys.argv[2:] or ["stacks", "documents", "million"])
