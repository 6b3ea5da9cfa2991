import subprocess
import sys

import pytest

from support.processes import ROOT


@pytest.mark.both
def test_real_kills_lose_nothing_and_repeat_nothing(backend):
    kills = 12 if backend == "sqlite" else 4
    done = subprocess.run([sys.executable, ROOT / "benchmarks/crashes.py", str(kills)], capture_output=True, text=True)
    results = dict(line.split(": ") for line in done.stdout.splitlines())
    assert int(results["effects"]) >= 3 * kills
    assert done.returncode == 0, done.stdout + done.stderr
