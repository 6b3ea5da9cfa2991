"""Recall on XQuAD-R in each language, beside BM25 over character n-grams. docs/measurements.md names the set."""

import argparse
import json
import math
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import mean

from datasets import Conversation, Question
from wakeful import Mind

START = datetime(2020, 1, 1, tzinfo=UTC)


def read(path: Path) -> Conversation:
    """One record for each sentence, a day apart in a shuffled order, so that neighbours give nothing away."""
    loaded = json.loads(path.read_bytes())
    texts, asked = from_squad(loaded) if "data" in loaded else (loaded["sentences"], loaded["questions"])
    order = random.Random(1).sample(range(len(texts)), len(texts))
    records = [
        {"id": str(number), "text": texts[number], "time": START + timedelta(days=day)}
        for day, number in enumerate(order)
        if texts[number].strip()
    ]
    asked = sorted(asked, key=lambda one: one["id"])
    questions = [Question(one["question"], frozenset([str(one["sentence"])]), one["id"]) for one in asked]
    return Conversation(path.stem, records, questions)


def from_squad(loaded: dict) -> tuple[list[str], list[dict]]:
    texts, asked = [], []
    for paragraph in (paragraph for article in loaded["data"] for paragraph in article["paragraphs"]):
        breaks = paragraph["sentence_breaks"]
        for one in paragraph["qas"]:
            before = sum(start <= one["answers"][0]["answer_start"] for start, _ in breaks[1:])
            asked.append({**one, "sentence": len(texts) + before})
        texts += [paragraph["context"][start:end] for start, end in breaks]
    return texts, asked


def grams(text: str) -> Iterator[str]:
    for word in re.split(r"[\s!-/:-@。，？]+", text.casefold()):
        padded = f" {word} "
        yield from (padded[at : at + size] for size in (2, 3, 4) for at in range(len(padded) - size + 1) if word)


def ngram_bm25(language: Conversation) -> float:
    counts = {record["id"]: Counter(grams(record["text"])) for record in language.records}
    mean_length, postings = mean(held.total() for held in counts.values()), defaultdict(list)
    for id_, held in counts.items():
        damping = 1.2 * (0.25 + 0.75 * held.total() / mean_length)
        for gram, count in held.items():
            postings[gram].append((id_, count / (count + damping)))

    def first(question: str) -> str | None:
        scores = defaultdict(float)
        for found in (postings[gram] for gram in set(grams(question))):
            rarity = math.log(1 + (len(counts) - len(found) + 0.5) / (len(found) + 0.5))
            for id_, part in found:
                scores[id_] += rarity * part
        return max(scores, key=scores.get, default=None)

    return 100 * mean(first(one.text) in one.evidence for one in language.questions)


def found(mind: Mind, questions: list[Question], k: int) -> float:
    return 100 * mean(any(hit.id in one.evidence for hit in mind.memory.recall(one.text, k=k)) for one in questions)


def across(english: Conversation, language: Conversation) -> list[Question]:
    """A language's questions, with the English sentences as their answers."""
    evidence = {one.answer: one.evidence for one in english.questions}
    return [Question(one.text, evidence[one.answer]) for one in language.questions if one.answer in evidence]


def main(data: Path, names: list[str], embedders: list[str], home: Path) -> None:
    paths = [data / "xquad-r" / f"{name}.json" for name in names] or sorted((data / "xquad-r").glob("*.json"))
    languages, english = list(map(read, paths)), read(data / "xquad-r/en.json")
    if not languages:
        raise SystemExit(f"There is no XQuAD-R data in {data / 'xquad-r'}. See docs/measurements.md.")

    def report(label: str, scores: list[float]) -> None:
        print(f"{label:<44}", *(f"{score:5.1f}" for score in [*scores, mean(scores)]), flush=True)

    print(f"{'':<44}", *(f"{name:>5}" for name in [*(one.name for one in languages), "mean"]))
    report("first hit is right: n-gram BM25", list(map(ngram_bm25, languages)))
    for number, embedder in enumerate(embedders):
        with Mind(home / str(number), timezone="UTC", embedder=None if embedder == "default" else embedder) as mind:
            minds = {one.name: mind.for_user(one.name) for one in [english, *languages]}
            for one in [english, *languages]:
                minds[one.name].memory.ingest(one.records)
            report(f"first hit is right: {embedder}", [found(minds[one.name], one.questions, 1) for one in languages])
            asked = [found(minds["en"], across(english, one), 10) for one in languages]
            report(f"English memory, in ten hits: {embedder}", asked)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("languages", nargs="*")
    parser.add_argument("--embedder", action="append", help="it may be repeated. Unset: default and multilingual")
    parser.add_argument("--homes", type=Path, help="a folder to keep the homes in, and use again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(
            options.data,
            options.languages,
            options.embedder or ["default", "multilingual"],
            options.homes or Path(scratch),
        )
