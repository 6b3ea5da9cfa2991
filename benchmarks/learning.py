"""What Hebbian learning does to recall@10 on LoCoMo, for questions that have not been asked.

Usage: python benchmarks/learning.py DATA

Every other question is asked, and a scripted model answers with those of its evidence records that are in the prompt.
The other half is then measured. The turns themselves are left out of the search, so only the links differ.
"""

import re
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean

from datasets import Conversation, found_share, read
from wakeful import Mind
from wakeful.app.evals.locomo import as_shown
from wakeful.testing import FakeClock, ScriptedModel


def answer(evidence: list[dict], prompt: list) -> str:
    shown = "\n".join(message.text for message in prompt)
    return " ".join(record["text"] for record in evidence if re.search(as_shown(record), shown)) or "I don't know."


def measure(conversation: Conversation, *, learning: bool) -> dict[str, list[float]]:
    model, clock = ScriptedModel(), FakeClock()
    records, began = {record["id"]: record for record in conversation.records}, clock()
    halves = {"asked": conversation.questions[::2], "not asked": conversation.questions[1::2]}
    with tempfile.TemporaryDirectory() as home:
        with Mind(home, model=model, clock=clock, timezone="UTC", associations={"enabled": learning}) as mind:
            mind.memory.ingest(conversation.records)
            for number, question in enumerate(halves["asked"]):
                model.script(partial(answer, [records[id_] for id_ in sorted(question.evidence)]))
                mind.ask(question.text, thread=f"question-{number}")
        with Mind(home, clock=clock, timezone="UTC") as mind:
            recall = partial(mind.memory.recall, until=began)
            return {
                half: [found_share(one, (hit.id for hit in recall(one.text))) for one in questions]
                for half, questions in halves.items()
            }


def main(data: Path) -> None:
    print(f"{'':<14}{'asked: off':>12}{'on':>6}{'not asked: off':>16}{'on':>6}")
    totals = defaultdict(list)

    def report(label: str, found: dict) -> None:
        scores = [100 * mean(found[half, learning]) for half in ("asked", "not asked") for learning in (False, True)]
        print("{:<14}{:12.1f}{:6.1f}{:16.1f}{:6.1f}".format(label, *scores), flush=True)

    for conversation in read(data, "locomo"):
        found = {
            (half, learning): shares
            for learning in (False, True)
            for half, shares in measure(conversation, learning=learning).items()
        }
        for key, shares in found.items():
            totals[key] += shares
        report(conversation.name, found)
    report("all", totals)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
