"""How often the preference that bears on a request is in the prompt, on PrefEval. docs/measurements.md names the sets.

Usage: python benchmarks/preferences.py DATA

A person has three preferences of each topic. Each is said on a thread of its own, among 400 of LoCoMo's turns, which
count as the user's too. Each request is made on a new thread. The preferences are only said, or also kept as facts.
"""

import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from datasets import read
from wakeful import Mind
from wakeful.testing import FakeClock, ScriptedModel, call

PER_TOPIC = 3
CHATTER = 400


def topics(folder: Path) -> dict[str, list[dict]]:
    """From upstream's file for each topic, or from one file that maps each topic to its rows."""
    found = {}
    for path in sorted(folder.glob("*.json")):
        loaded = json.loads(path.read_bytes())
        found |= loaded if isinstance(loaded, dict) else {path.stem: loaded}
    return found


def people(by_topic: dict[str, list[dict]]) -> Iterator[list[dict]]:
    for start in range(0, min(map(len, by_topic.values())) - PER_TOPIC + 1, PER_TOPIC):
        yield [{**row, "topic": topic} for topic, rows in by_topic.items() for row in rows[start : start + PER_TOPIC]]


def prompts(rows: list[dict], chatter: list[str], *, kept: bool) -> Iterator[tuple[bool, int]]:
    """For each request, whether its preference was in the prompt, and the prompt's length."""
    model, clock = ScriptedModel(), FakeClock()
    with tempfile.TemporaryDirectory() as home, Mind(home, model=model, clock=clock, daily_tokens=10**9) as mind:
        for number, row in enumerate(rows):
            clock.advance(hours=7)
            talk = chatter[number * len(chatter) // len(rows) : (number + 1) * len(chatter) // len(rows)]
            mind.memory.ingest([{"text": text, "thread": f"talk-{number}"} for text in talk])
            said = row["preference"]
            fact = {"subject": "user", "attribute": "preference", "value": said, "quote": said, "change": "add"}
            model.script(["Noted.", call("remember", facts=[fact])] if kept else "Noted.", "Noted.")
            mind.ask(said, thread=f"said-{number}")
        model.script("Here is an idea.")
        for number, row in enumerate(rows):
            mind.ask(row["question"], thread=f"request-{number}")
            yield row["preference"] in model.prompt, len(model.prompt)


def main(data: Path) -> None:
    turns = [record["text"] for conversation in read(data, "locomo") for record in conversation.records]
    for kept in (False, True):
        results = []
        for number, rows in enumerate(people(topics(data / "prefeval"))):
            start = random.Random(number).randrange(len(turns) - CHATTER)
            results += prompts(rows, turns[start : start + CHATTER], kept=kept)
        shown, length = map(mean, zip(*results, strict=True))
        how = "kept as facts" if kept else "only said"
        print(f"{how}: in the prompt for {shown:.1%} of {len(results)} requests, with {length:,.0f} characters")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
