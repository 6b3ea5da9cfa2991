"""Many users in one process, under a limit of 1,024 open files. Each has enough vectors for a Chroma collection.

It uses the servers that WAKEFUL_DATABASE_URL and WAKEFUL_CHROMA_URL name, if any. The database must be empty.
"""

import argparse
import resource
import sys
import tempfile
import threading
import time

import psutil
from langchain_core.embeddings import DeterministicFakeEmbedding

from wakeful import Mind
from wakeful.app.scheduler import run_scheduler
from wakeful.memory.recall import stored_vectors
from wakeful.testing import FakeClock, ScriptedModel

OPEN_FILES = 1024
PAGES = 256


class Peaks(threading.Thread):
    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.megabytes = self.files = self.threads = 0

    def run(self) -> None:
        process = psutil.Process()
        while True:
            self.megabytes = max(self.megabytes, process.memory_info().rss // 10**6)
            self.files = max(self.files, process.num_fds())
            self.threads = max(self.threads, process.num_threads())
            time.sleep(0.05)

    def report(self, stage: str) -> None:
        print(f"{stage}: at most {self.megabytes} MB, {self.files} open files, {self.threads} threads", flush=True)


def settle_in(mind: Mind, number: int) -> bool:
    """Give a user a long document, a reminder and a turn, and say whether the turn recalled their own secret."""
    document = "\n\n".join(f"Page {page}: {'x' * 690}" for page in range(PAGES))
    mind.memory.ingest([{"text": document}, {"id": "secret", "text": f"My locker code is heron{number}"}])
    mind.timers.add("Call Bo", at="in 1 hour")
    sources = mind.ask("What is my locker code?").sources
    stores = mind.runtime.stores(mind.user)
    assert stored_vectors.count(stores.scope.db, stores.vectors.space()) >= stored_vectors.BATCH, "too few vectors"
    return [source.text for source in sources if source.id == "secret"] == [f"My locker code is heron{number}"]


def beat_until_reminded(mind: Mind, users: int) -> tuple[int, int]:
    """Returns how many reminders came, and how many errors."""
    reminded, errors, stop = [], [], threading.Event()

    def hear(whose: Mind, _: object) -> None:
        reminded.append(whose.user)
        if len(reminded) == users:
            stop.set()

    run_scheduler(mind, stop, hear, lambda error: (errors.append(error), stop.set()))
    return len(set(reminded)), len(errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=1000)
    users = parser.parse_args().users
    resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES, OPEN_FILES))
    peaks, clock, recalled = Peaks(), FakeClock(), 0
    peaks.start()
    options = {"model": ScriptedModel(), "embedder": DeterministicFakeEmbedding(size=384), "db": {"backup_hours": 0}}
    with tempfile.TemporaryDirectory() as home, Mind(home, clock=clock, timezone="UTC", **options) as mind:
        for number in range(1, users + 1):
            recalled += settle_in(mind.for_user(f"user-{number}"), number)
            options["model"].prompts.clear()
            if number % max(users // 4, 1) == 0:
                peaks.report(f"{number} users")
        clock.advance(hours=1)
        started = time.perf_counter()
        reminded, errors = beat_until_reminded(mind, users)
        peaks.report(f"a heartbeat for each, in {time.perf_counter() - started:.0f} s")
    print(f"{recalled} recalled their own secret, {reminded} were reminded, {errors} errors")
    sys.exit((recalled, reminded, errors) != (users, users, 0))


if __name__ == "__main__":
    main()
