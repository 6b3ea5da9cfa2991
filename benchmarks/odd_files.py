"""Whether any reader of ours takes more than linear time on a file in which one piece of syntax is repeated.

Usage: python benchmarks/odd_files.py [FORMAT...]

Each piece is put into a small sample 40,000 times over, at places all through it. A reader that is quadratic takes many
seconds for that. The exit status says whether every file was read in the limit.
"""

import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.odd_files import PIECES, SAMPLES
from wakeful.memory.importers.files import File
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.reader import FileReader

REPEATS = 40_000
PLACES = 12
MAX_SECONDS = 3


def seconds(kind: str, text: str) -> float:
    started = time.process_time()
    list(FileReader(Options(format=kind)).read(File.of("file.md", text.encode()))[1])
    return time.process_time() - started


def holds(kind: str) -> bool:
    sample = SAMPLES[kind]
    seconds(kind, sample)  # so that its libraries are loaded
    times = {}
    for at in range(0, len(sample) + 1, len(sample) // PLACES):
        for piece in PIECES:
            times[at, piece] = took = seconds(kind, sample[:at] + piece * REPEATS + sample[at:])
            if took > MAX_SECONDS:
                print(f"{kind}: {took:.1f} s for {piece!r} after {sample[:at][-30:]!r}", flush=True)
    print(f"{kind}: the slowest of {len(times)} files took {max(times.values()):.1f} s", flush=True)
    return max(times.values()) <= MAX_SECONDS


if __name__ == "__main__":
    results = [holds(kind) for kind in sys.argv[1:] or SAMPLES]
    sys.exit(not all(results))
