"""Reads the user's copy of the LoCoMo data set, as conversations or as tasks. The evidence labels are its authors'."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from wakeful.app.evals.tasks import Expect, Step, Task
from wakeful.cognition.language.relative_dates import with_dates
from wakeful.cognition.types.errors import InvalidInput, explain

UNANSWERABLE = 5


@dataclass(frozen=True)
class Question:
    text: str
    evidence: frozenset[str]
    answer: str = ""


@dataclass(frozen=True)
class Conversation:
    """One user's records, as `memory.ingest` takes them, and the questions about them."""

    name: str
    records: list[dict[str, Any]]
    questions: list[Question]


def conversations(path: Path) -> Iterator[Conversation]:
    """From upstream's single array, or from a folder with a file for each conversation."""
    for file in sorted(path.glob("*.json")) if path.is_dir() else [path]:
        try:
            loaded = json.loads(file.read_bytes())
            for number, sample in enumerate(loaded if isinstance(loaded, list) else [loaded]):
                records = list(_records(sample.get("conversation", sample)))
                yield Conversation(f"locomo-{file.stem}-{number}", records, list(_questions(sample["qa"], records)))
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise InvalidInput(f"{file} is not LoCoMo's JSON: {explain(error)}") from error


def as_tasks(path: Path, questions: int | None) -> list[Task]:
    """Each question has a thread that is then erased. `questions` limits how many each conversation gives."""
    tasks = []
    for conversation in conversations(path):
        records, asked = {record["id"]: record for record in conversation.records}, conversation.questions
        count = min(questions or len(asked), len(asked))
        steps = [
            Step(
                say=f"{question.text} Answer in a few words.",
                thread=f"question-{number}",
                erase=True,
                runtime=Expect(shown=[as_shown(records[id_]) for id_ in sorted(question.evidence)]),
                answer=Expect(like=question.answer, words=60),
                rubric=f"The output gives this answer, in any words: {question.answer}",
            )
            for number, question in enumerate(asked[at * len(asked) // count] for at in range(count))
        ]
        name = conversation.name.removeprefix("locomo-")
        if steps:
            tasks.append(Task(suite="locomo", name=name, steps=[Step(past=conversation.records), *steps]))
    return tasks


def as_shown(record: dict[str, Any]) -> str:
    """A pattern for the record's text in a prompt, with or without the dates that the cycle adds."""
    return "|".join(map(re.escape, [record["text"], with_dates(record["text"], record["time"])]))


def _records(sessions: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for name in sessions:
        for turn in sessions[name] if re.fullmatch(r"session_\d+", name) else ():
            yield {
                "id": turn["dia_id"],
                "text": " ".join(filter(None, [turn["text"], turn.get("blip_caption")])),
                "speaker": turn["speaker"],
                "time": datetime.strptime(sessions[f"{name}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC),
                "thread": name,
                "trust": "user",
            }


def _questions(asked: list[dict[str, Any]], records: list[dict[str, Any]]) -> Iterator[Question]:
    known = {record["id"] for record in records}
    for each in asked:
        cited = re.findall(r"D:?(\d+):(\d+)", " ".join(each["evidence"]))
        evidence = {f"D{int(session)}:{int(turn)}" for session, turn in cited} & known
        if each["category"] != UNANSWERABLE and evidence:
            yield Question(each["question"], frozenset(evidence), str(each["answer"]))
