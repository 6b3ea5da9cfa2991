"""The time and memory that importing 10,000 and 100,000 messages takes.

Usage: python benchmarks/importing.py [--no-embedding] [FORMAT...]

FORMAT is a key of WRITERS, and chatgpt by default. Each import runs in a process of its own, into an empty home.
Embedding 100,000 messages takes minutes. The exit status says whether the limits held.

With --no-embedding, the small import is repeated for as long as the large one runs beside it, and its mean counts.
One run of a few seconds says more about the machine's other work at that moment than about growth.
"""

import csv
import json
import random
import resource
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

from sentences import statement
from wakeful import ImportProgress, Mind

SMALL, LARGE = 10_000, 100_000
MAX_GROWTH = 12
MAX_MEGABYTES = 700
START = datetime(2024, 1, 1, tzinfo=UTC)
NEEDLE = "The spare key is under the blue flowerpot."

Messages = Iterator[tuple[datetime, str, str]]


def messages(count: int) -> Messages:
    chance, step = random.Random(1), timedelta(days=730) / count
    for number in range(count):
        text = NEEDLE if number == count - 1 else statement(chance)
        yield START + number * step, ("user", "assistant")[number % 2], text


def chatgpt(folder: Path, said: Messages) -> Path:
    """A ZIP with conversations of twenty messages."""
    path = folder / "export.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("conversations.json", "w") as out:
        for number, turns in enumerate(iter(lambda: list(islice(said, 20)), [])):
            mapping = {
                str(at): {
                    "parent": str(at - 1),
                    "message": {
                        "author": {"role": role},
                        "create_time": when.timestamp(),
                        "content": {"parts": [text]},
                    },
                }
                for at, (when, role, text) in enumerate(turns)
            }
            conversation = {"id": str(number), "title": "Errands", "mapping": mapping, "current_node": "19"}
            out.write((("," if number else "[") + json.dumps(conversation)).encode())
        out.write(b"]")
    return path


def whatsapp(folder: Path, said: Messages) -> Path:
    with (path := folder / "_chat.txt").open("w") as out:
        out.writelines(f"[{when:%d/%m/%Y, %H:%M:%S}] {who}: {text}\n" for when, who, text in said)
    return path


def table(folder: Path, said: Messages) -> Path:
    with (path := folder / "log.csv").open("w", newline="") as out:
        csv.writer(out).writerows(rows(said))
    return path


def workbook(folder: Path, said: Messages) -> Path:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows(said):
        sheet.append(row)
    book.save(path := folder / "log.xlsx")
    return path


def rows(said: Messages) -> Iterator[list[object]]:
    """A table whose date column must be found by its values."""
    yield ["Booked", "Payee", "Amount", "Notes"]
    for number, (when, who, text) in enumerate(said):
        yield [f"{when:%d.%m.%Y}", who, number % 997 / 10, text]


def telegram(folder: Path, said: Messages) -> Path:
    entries = (
        {"id": number, "date_unixtime": int(when.timestamp()), "from": who, "from_id": who, "text": text}
        for number, (when, who, text) in enumerate(said)
    )
    return json_list(folder / "result.json", '{"name": "Bo", "id": 2, "messages": [', entries)


def mem0(folder: Path, said: Messages) -> Path:
    entries = (
        {"id": str(number), "memory": text, "created_at": when.isoformat(), "user_id": "ana"}
        for number, (when, _, text) in enumerate(said)
    )
    return json_list(folder / "memories.json", '{"results": [', entries)


def json_list(path: Path, opening: str, entries: Iterator[dict[str, object]]) -> Path:
    with path.open("w") as out:
        out.writelines(("," if number else opening) + json.dumps(entry) for number, entry in enumerate(entries))
        out.write("]}")
    return path


def calendar(folder: Path, said: Messages) -> Path:
    with (path := folder / "all.ics").open("w") as out:
        out.write("BEGIN:VCALENDAR\n")
        for number, (when, _, text) in enumerate(said):
            out.write(f"BEGIN:VEVENT\nUID:{number}\nDTSTART:{when:%Y%m%dT%H%M%SZ}\nSUMMARY:{text}\nEND:VEVENT\n")
        out.write("END:VCALENDAR\n")
    return path


def mail(folder: Path, said: Messages) -> Path:
    with (path := folder / "all.mbox").open("w") as out:
        for number, (when, who, text) in enumerate(said):
            out.write(f"From - {when.ctime()}\nFrom: {who}@example.org\nDate: {format_datetime(when)}\n")
            out.write(f"Message-ID: <{number}@example.org>\nSubject: Errand {number // 20}\n\n{text}\n\n")
    return path


WRITERS = {
    "chatgpt": chatgpt,
    "whatsapp": whatsapp,
    "telegram": telegram,
    "mem0": mem0,
    "mail": mail,
    "csv": table,
    "xlsx": workbook,
    "ics": calendar,
}


def measure(kind: str, count: int, embedding: bool) -> tuple[float, float, float]:
    """The seconds that the import took by the clock and on the CPU, and the peak megabytes of its process."""
    with tempfile.TemporaryDirectory() as scratch:
        path = WRITERS[kind](Path(scratch), messages(count))
        with Mind(Path(scratch, "home"), timezone="UTC", **({} if embedding else {"embedder": "none"})) as mind:
            stored = recalled = 0.0

            def watch(progress: ImportProgress) -> None:
                nonlocal stored, recalled
                if progress.stage == "storing":
                    stored = time.perf_counter()
                elif not progress.done:
                    assert NEEDLE in mind.memory.recall("Where is the spare key?")[0].text
                    recalled = time.perf_counter()

            started, cpu_before = time.perf_counter(), time.process_time()
            assert mind.imports.add(path, progress=watch).added == count
            ended, cpu = time.perf_counter(), time.process_time() - cpu_before
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    later = f", first recalled after {recalled - started:.1f} s, embedded in {ended - stored:.0f} s" * embedding
    used = f"CPU {cpu:.1f} s, peak {megabytes:.0f} MB"
    print(f"{kind}, {count:,} messages: stored in {stored - started:.1f} s{later}, {used}", flush=True)
    return ended - started, cpu, megabytes


def holds(kind: str, embedding: bool) -> bool:
    with ProcessPoolExecutor(1 if embedding else 2, get_context("spawn"), max_tasks_per_child=1) as apart:
        running, smalls = apart.submit(measure, kind, LARGE, embedding), list[tuple[float, float, float]]()
        while not (smalls and running.done()):
            smalls.append(apart.submit(measure, kind, SMALL, embedding).result())
    small, small_cpu, _ = map(fmean, zip(*smalls, strict=True))
    large, large_cpu, megabytes = running.result()
    growth = f"{large / small:.1f} times from {small:.1f} s, and CPU time {large_cpu / small_cpu:.1f} times"
    print(f"{kind}: time grew {growth}", flush=True)
    return large / small <= MAX_GROWTH and megabytes < MAX_MEGABYTES


if __name__ == "__main__":
    kinds = [argument for argument in sys.argv[1:] if argument != "--no-embedding"] or ["chatgpt"]
    results = [holds(kind, "--no-embedding" not in sys.argv) for kind in kinds]
    sys.exit(not all(results))
