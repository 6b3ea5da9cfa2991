import subprocess
import sys

import pytest

from support.processes import ROOT

ON_ANY_STORE = ["turns", "regenerations", "jobs", "erasures", "imports"]


@pytest.mark.both
def test_real_kills_lose_nothing_and_repeat_nothing(backend):
    kills, kinds = (12, [*ON_ANY_STORE, "migrations"]) if backend == "sqlite" else (5, ON_ANY_STORE)
    command = [sys.executable, ROOT / "benchmarks/crashes.py", str(kills), *kinds]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [line.partition(":")[0] for line in done.stdout.splitlines()] == kinds
