import subprocess
import sys

from support.processes import ROOT


def test_real_kills_lose_nothing_and_repeat_nothing():
    done = subprocess.run([sys.executable, ROOT / "benchmarks/crashes.py", "12"], capture_output=True, text=True)
    results = dict(line.split(": ") for line in done.stdout.splitlines())
    assert int(results["effects"]) >= 36
    assert done.returncode == 0, done.stdout + done.stderr
