"""The time of each page of the Observatory, with a small memory and with a large one.

Usage: python benchmarks/console.py [FOLDER]

The episodes are real turns of a scripted model, and take about half an hour. With a folder, the homes are kept there
and used again. Recall runs on keywords: `scale.py` measures it with an embedder.
"""

import csv
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from fastapi.testclient import TestClient

from scale import records
from sentences import question, statement
from wakeful import Mind, create_app
from wakeful.app.service.console.pages import PAGE_ROUTERS
from wakeful.testing import ScriptedModel

SIZES = ((1000, 100), (100_000, 10_000))
"""Imported records, and episodes. Each episode adds two more records."""
REPEATS = 9
SETTINGS = {"embedder": "none", "timezone": "UTC", "daily_tokens": 10**9, "heartbeat": {"enabled": False}}


def fill(mind: Mind, model: ScriptedModel, imported: int, episodes: int) -> None:
    """Half of the turns are in one thread, and the rest in threads of ten. The import comes after them."""
    chance = random.Random(3)
    for number in range(episodes):
        model.script(statement(chance))
        mind.ask(question(chance), "main" if number % 2 else f"thread {number // 20}")
    for number in range(50):
        mind.facts.set("user", f"detail {number}", statement(chance)[:30])
    with (path := mind.home / "notes.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, ["text", "time", "thread"], extrasaction="ignore")
        table.writeheader()
        table.writerows(records(imported))
    mind.imports.add(path, trust="user")


def addresses(mind: Mind) -> dict[str, str]:
    last = mind.trace().episode
    needed = {
        "/ui/trace": f"?episode={last}",
        "/ui/record": f"?record={last}:reply",
        "/ui/fact": "?subject=user&attribute=detail 1",
    }
    pages = (route.path for router in PAGE_ROUTERS for route in router.routes)  # type: ignore[attr-defined]
    searches = (
        "memory?query=Who repaired the kettle?",
        "episodes?query=kettle",
        "episodes?query=heron",
        "entities?name=kettle",
    )
    return {page: page + needed.get(page, "") for page in [*pages, *(f"/ui/{search}" for search in searches)]}


def measure(home: Path, imported: int, episodes: int) -> dict[str, float]:
    model = ScriptedModel()
    with Mind(home, model=model, service={"requests_per_minute": 10**6}, **SETTINGS) as mind:
        if not mind.imports.list():
            fill(mind, model, imported, episodes)
        headers = {"Authorization": f"Bearer {mind.keys.create().secret}"}
        client = TestClient(create_app(mind), base_url="http://localhost", headers=headers)

        def milliseconds(address: str) -> float:
            started = time.perf_counter()
            client.get(address).raise_for_status()
            return (time.perf_counter() - started) * 1000

        return {
            page: median(milliseconds(address) for _ in range(REPEATS)) for page, address in addresses(mind).items()
        }


def main(folder: Path) -> None:
    small, large = (measure(folder / str(imported), imported, episodes) for imported, episodes in SIZES)
    for page in small:
        print(f"{page:50} {small[page]:6.0f} ms {large[page]:6.0f} ms {large[page] / small[page]:5.1f} times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
