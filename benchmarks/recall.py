"""recall@10 on the public sets, beside keyword search, plain Chroma and mem0. docs/measurements.md names the sets."""

import argparse
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median

import baselines
import rival
from datasets import READERS, Conversation, found_share, read
from wakeful import Mind


def ours(home: str, **settings):
    @contextmanager
    def searching(conversation: Conversation) -> Iterator[baselines.Search]:
        with Mind(home, user=conversation.name, timezone="UTC", **settings) as mind:
            mind.memory.ingest(conversation.records)
            yield lambda question: [hit.id for hit in mind.memory.recall(question)]

    return searching


def measure(conversations: list[Conversation], systems: dict) -> None:
    shares, several, assistant, seconds = (defaultdict(list) for _ in range(4))
    for conversation in conversations:
        said = {record["id"] for record in conversation.records if record.get("speaker") == "assistant"}
        for system, searching in systems.items():
            with searching(conversation) as search:
                for question in conversation.questions:
                    started = time.perf_counter()
                    found = search(question.text)
                    seconds[system].append(time.perf_counter() - started)
                    shares[system].append(found_share(question, found))
                    several[system] += shares[system][-1:] * (len(question.evidence) > 1)
                    assistant[system] += [id_ in found for id_ in question.evidence & said]
    for system in systems:
        line = f"  {system:<22}{mean(shares[system]) * 100:5.1f}{mean(several[system]) * 100:6.1f}"
        line += f"{median(seconds[system]) * 1000:7.1f} ms"
        print(f"{line}   {mean(assistant[system]):.1%} of the assistant's evidence" if assistant[system] else line)


def parts_of(conversation: Conversation) -> set[str]:
    return set(conversation.name.split("-"))


def main(data: Path, names: list[str], only: list[str] | None, parts: list[str] | None, multilingual: str) -> None:
    print("recall@10, the same for questions with several evidence records, and the median time of a search")
    for name in names:
        conversations = [one for one in read(data, name) if not parts or parts_of(one) & set(parts)]
        records, questions = (sum(len(getattr(c, part)) for c in conversations) for part in ("records", "questions"))
        print(f"{name}: {records:,} records, {questions} questions", flush=True)
        with tempfile.TemporaryDirectory() as home:
            systems = {
                "Wakeful": ours(home),
                "Wakeful, no graph": ours(home, associations={"enabled": False}),
                "Wakeful, no embedder": ours(home, embedder="none"),
                "Wakeful, multilingual": ours(f"{home}/multilingual", embedder=multilingual),
                "keyword search": baselines.keywords,
                "plain Chroma": baselines.chroma,
                "mem0": rival.searching,
            }
            measure(conversations, {name: systems[name] for name in only or systems})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=list(READERS))
    parser.add_argument("--only", action="append", help="a system's name; it may be repeated")
    parser.add_argument("--part", action="append", help="a conversation's number, such as 41; it may be repeated")
    parser.add_argument("--multilingual", default="multilingual", help="a folder to load that embedder from")
    options = parser.parse_args()
    main(options.data, options.sets, options.only, options.part, options.multilingual)
