"""What idle users cost: `wakeful serve` on a home with many, beside `wakeful serve` on a home with one.

Each has had a turn, and has a reminder next week. Both services run at once and take turns alternately, so that other
load on the machine falls on both alike. With --postgres, give two empty databases.
"""

import argparse
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from wakeful import Mind


@dataclass(frozen=True)
class Service:
    process: psutil.Process
    client: httpx.Client

    def cpu(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def turn(self, number: int) -> tuple[float, float]:
        """The seconds that it took, on the wall and of CPU."""
        wall, cpu = time.perf_counter(), self.cpu()
        self.client.post("/api/messages", json={"text": f"Parcel {number} went to the kiln"}).raise_for_status()
        return time.perf_counter() - wall, self.cpu() - cpu


@contextmanager
def serving(users: int, database_url: str | None) -> Iterator[Service]:
    """A service that has visited each of its users once, as it does after any change to their rows."""
    settings = {"embedder": "none", "timezone": "UTC", **({"database_url": database_url} if database_url else {})}
    with tempfile.TemporaryDirectory() as home, Mind(home, **settings) as mind:
        for number in range(1, users):
            idle = mind.for_user(f"user-{number}")
            idle.ask(f"My locker code is heron{number}")
            idle.timers.add("Call Bo", at="in 7 days")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        variables = os.environ | {f"WAKEFUL_{name.upper()}": value for name, value in settings.items()}
        command = [Path(sys.executable).with_name("wakeful"), "--home", home, "serve", "--port", str(port)]
        headers = {"Authorization": f"Bearer {mind.keys.create().secret}"}
        process = psutil.Popen(command, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            while process.poll() is None and mind.runtime.home.agenda.until(mind.runtime.now()):
                time.sleep(1)
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60) as client:
                service = Service(process, client)
                print(f"{users:,} users: {service.cpu():.1f} s of CPU to start and visit each once", flush=True)
                yield service
        finally:
            process.terminate()
            process.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--turns", type=int, default=100)
    parser.add_argument("--postgres", nargs=2, metavar="URL", default=[None, None])
    options = parser.parse_args()
    with ExitStack() as running:
        sizes = zip((options.users + 1, 1), options.postgres, strict=True)
        many, one = services = [running.enter_context(serving(*size)) for size in sizes]
        time.sleep(5)
        before = [service.cpu() for service in services]
        time.sleep(options.seconds)
        for name, service, cpu in zip(("many", "one"), services, before, strict=True):
            print(f"idle, with {name}: {(service.cpu() - cpu) / options.seconds:.2%} of a core")
        turns = {many: [], one: []}
        for number in range(options.turns + 5):
            for service in services if number % 2 else reversed(services):
                turns[service].append(service.turn(number))
        for place, (name, average) in enumerate((("median time", statistics.median), ("mean CPU", statistics.mean))):
            slow, quick = (1000 * average(turn[place] for turn in turns[service][5:]) for service in services)
            print(f"a turn's {name}: {slow:.1f} ms with many, {quick:.1f} ms with one, {slow / quick:.2f} times")


if __name__ == "__main__":
    main()
