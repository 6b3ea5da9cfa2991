"""Kills a process with SIGKILL at seeded random moments in each kind of work, and checks what the next one finds.

Usage: python benchmarks/crashes.py [KILLS [KIND ...]]
"""

import gc
import importlib
import multiprocessing
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from more_itertools import chunked

import crash_work
from crash_work import FAULTS, OTHER, Logs

KINDS = {
    "turns": crash_work.Turns,
    "regenerations": crash_work.Regenerations,
    "jobs": crash_work.Jobs,
    "erasures": crash_work.Erasures,
    "imports": crash_work.Imports,
    "migrations": crash_work.Migrations,
}
KILLS_PER_HOME = 25
SLOW_IMPORTS = ("alembic.command", "wakeful.app.machinery", "wakeful.memory.importers.imports")
forks = multiprocessing.get_context("fork")  # this process opens no mind, so it has no threads or connections to copy


def live(kind: type, folder: Path, name: str | None, ready) -> None:
    """Recover from the last kill. Then do the named work and wait to be killed, or with no name check the home."""
    logs = Logs(folder)
    try:
        work = kind(folder)
        for last in logs.read("begun")[-1:]:
            work.recover(last)
        if name is None:
            work.check()
        else:
            work.prepare(name)
            logs.add("begun", name)
            ready.set()
            work.do(name)
            logs.add("acknowledged", name)
    except Exception as error:  # noqa: BLE001 (reported)
        logs.add(OTHER, repr(error))
    ready.set()
    signal.pause()


def kill(kind: type, folder: Path, name: str | None, seconds: float) -> None:
    ready = forks.Event()
    process = forks.Process(target=live, args=(kind, folder, name, ready))
    process.start()
    Logs(folder).expect(ready.wait(300), OTHER, f"the process of {name} hung")
    time.sleep(seconds)
    process.kill()
    process.join()


def run(kind: type, kills: int, scratch: Path, seed: int = 1) -> Counter[str]:
    chance, window, counts = random.Random(seed), 0.6, Counter({"kills": kills})
    for names in chunked(map(str, range(kills)), KILLS_PER_HOME):
        logs = Logs(Path(tempfile.mkdtemp(dir=scratch)))
        for name in names:
            kill(kind, logs.folder, name, chance.uniform(0, window))
            is_inside = name not in logs.read("acknowledged")
            counts["in mid-work"] += is_inside
            window *= 1.04 if is_inside else 0.8  # so that on any machine, the kills reach a little beyond its end
        kill(kind, logs.folder, None, 0)
        counts.update({name: len(logs.read(name)) for name in ("effects", "unknown outcomes", "erasures committed")})
        for fault in FAULTS:
            counts[fault] += len(found := logs.read(fault))
            sys.stderr.writelines(f"{kind.__name__}, {fault}: {line}\n" for line in found)
    return counts


if __name__ == "__main__":
    for module in SLOW_IMPORTS:
        importlib.import_module(module)
    gc.freeze()  # or each process would copy all these pages, to collect its garbage
    total, chosen, faults = int(sys.argv[1]) if sys.argv[1:] else 1000, sys.argv[2:] or [*KINDS], 0
    for place, kind in enumerate(chosen):
        with tempfile.TemporaryDirectory() as folder:
            results = run(KINDS[kind], len(range(place, total, len(chosen))), Path(folder))
        print(f"{kind}: {', '.join(f'{count} {name}' for name, count in results.items())}", flush=True)
        faults += sum(results[fault] for fault in FAULTS)
    sys.exit(bool(faults))
