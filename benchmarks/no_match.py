"""How often a search says that nothing matches well, for a set's own questions and for questions on other subjects."""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

from datasets import read
from retriever import UNRELATED
from wakeful import Mind
from wakeful.cognition.rules.matches import has_good_match


def main(data: Path, name: str) -> None:
    own, unrelated = [], []
    with tempfile.TemporaryDirectory() as home:
        for conversation in read(data, name):
            with Mind(home, user=conversation.name, timezone="UTC") as mind:
                mind.memory.ingest(conversation.records)
                own += [not has_good_match(mind.memory.recall(one.text)) for one in conversation.questions]
                unrelated += [not has_good_match(mind.memory.recall(question)) for question in UNRELATED]
    print(f"Nothing matches well for {mean(own):.1%} of the set's {len(own):,} questions")
    print(f"and for {mean(unrelated):.1%} of {len(unrelated):,} on other subjects")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("set", nargs="?", default="locomo")
    options = parser.parse_args()
    main(options.data, options.set)
