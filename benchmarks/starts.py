"""How long the commands take, beside `import langgraph.graph`.

Usage: python benchmarks/starts.py [FOLDER]

With a folder, the homes are kept there and used again.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, quantiles

from scale import records
from wakeful import Mind

ROUNDS = 20
SIZES = (200, 3000)
QUESTION = "Who repaired the canoe?"
YARDSTICK = "import langgraph.graph"


def filled(folder: Path, count: int) -> Path:
    home = folder / f"starts-{count}"
    if not home.exists():
        with Mind(home, timezone="UTC") as mind:
            mind.memory.ingest(records(count))
            mind.memory.recall("The first search fills the vector index.")
    return home


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: Sequence[object], environment: dict[str, str]) -> tuple[float, float]:
    """The time on the clock and on the CPU, in milliseconds."""
    wall, cpu = time.perf_counter(), cpu_of_children()
    subprocess.run(list(map(str, command)), check=True, capture_output=True, env=environment)
    return (time.perf_counter() - wall) * 1000, (cpu_of_children() - cpu) * 1000


def main(folder: Path, scratch: Path) -> None:
    wakeful = Path(sys.executable).with_name("wakeful")
    asked = shutil.copytree(filled(folder, SIZES[0]), scratch / "asked")
    commands = {
        YARDSTICK: (sys.executable, "-c", YARDSTICK),
        "import wakeful": (sys.executable, "-c", "import wakeful"),
        "wakeful --help": (wakeful, "--help"),
        "wakeful status": (wakeful, "--home", filled(folder, SIZES[0]), "status"),
        **{
            f"wakeful recall, {count:,} records": (wakeful, "--home", filled(folder, count), "recall", QUESTION)
            for count in SIZES
        },
        "wakeful ask, with no model": (wakeful, "--home", asked, "ask", QUESTION),
    }
    # An installed package has its bytecode, and a checkout may not. The first round writes it, and is not counted.
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    # In rotation, since a machine's speed drifts by the minute.
    rounds = [{name: run(command, environment) for name, command in commands.items()} for _ in range(1 + ROUNDS)][1:]
    figures = {}
    for name in commands:
        walls, cpus = zip(*(taken[name] for taken in rounds), strict=True)
        figures[name] = {"mean": mean(walls), "p95": quantiles(walls, n=20, method="inclusive")[-1], "CPU": mean(cpus)}
    for name, found in figures.items():
        ratios = (f"{kind} {took:,.0f} ms ({took / figures[YARDSTICK][kind]:.2f})" for kind, took in found.items())
        print(f"{name}: {', '.join(ratios)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch), Path(scratch))
