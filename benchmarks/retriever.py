"""What each rule for a match costs the retriever in recall@10, and how much it lets through for unrelated questions."""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

from datasets import found_share, read
from wakeful import Mind, MindRetriever

UNRELATED = (
    "What is the boiling point of mercury?",
    "quantum chromodynamics",
    "How do I renew a passport?",
    "Who won the 1998 World Cup?",
    "recipe for lentil soup",
    "xqzzy plorf",
    "What is the capital of Mongolia?",
    "kubernetes ingress timeout",
    "How deep is the Mariana Trench?",
    "symptoms of gout",
    "When was the Treaty of Utrecht signed?",
    "replace a bicycle chain",
)
STRENGTHS = (0, None, 0.25, 0.35)


def main(data: Path, name: str) -> None:
    shares, strays = {least: [] for least in STRENGTHS}, {least: [] for least in STRENGTHS}
    with tempfile.TemporaryDirectory() as home:
        for conversation in read(data, name):
            with Mind(home, user=conversation.name, timezone="UTC") as mind:
                mind.memory.ingest(conversation.records)
                for least in STRENGTHS:
                    search = MindRetriever(mind, min_strength=least).invoke
                    for question in conversation.questions:
                        shares[least].append(found_share(question, [found.id for found in search(question.text)]))
                    strays[least] += [len(search(question)) for question in UNRELATED]
    print("min_strength  recall@10  documents for an unrelated question  none at all")
    for least in STRENGTHS:
        empty = mean(count == 0 for count in strays[least])
        print(f"{least!s:<14}{mean(shares[least]) * 100:9.1f}{mean(strays[least]):37.1f}{empty:13.0%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("set", nargs="?", default="locomo")
    options = parser.parse_args()
    main(options.data, options.set)
