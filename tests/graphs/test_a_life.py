import subprocess
import sys

from support.processes import ROOT


def test_a_simulated_fortnight_keeps_every_promise_and_repeats_exactly():
    done = subprocess.run([sys.executable, ROOT / "benchmarks/ninety_days.py", "14"], capture_output=True, text=True)
    assert done.stdout.count("yes ") == 8, done.stdout + done.stderr
