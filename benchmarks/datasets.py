"""Reads the public retrieval sets from a folder that the user gives. docs/measurements.md says where they come from."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from wakeful.app.evals.locomo import Conversation, Question, conversations


def _load(path: Path):
    return json.loads(path.read_bytes())


def _time(text: str, form: str) -> datetime:
    return datetime.strptime(text, form).replace(tzinfo=UTC)


def _leaves(value) -> Iterator:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _leaves(inner)
    elif value is not None:
        yield value


def beam(folder: Path) -> Iterator[Conversation]:
    for path in sorted(folder.glob("*/chat.json")):
        records, time = [], None
        for batch in _load(path):
            for message in (message for turn in batch["turns"] for message in turn):
                time = _time(anchor, "%B-%d-%Y") if (anchor := message.get("time_anchor")) else time
                text = message["content"].partition("->->")[0].strip()
                thread = f"batch-{batch['batch_number']}"
                records.append(
                    {"id": str(message["id"]), "text": text, "speaker": message["role"], "time": time, "thread": thread}
                )
        questions = [
            Question(asked["question"], evidence)
            for kind in _load(path.parent / "probing_questions/probing_questions.json").values()
            for asked in kind
            if (evidence := frozenset(map(str, _leaves(asked.get("source_chat_ids")))))
        ]
        yield Conversation(f"beam-{path.parent.name}", records, questions)


_NOT_CONTENT = {"event_id", "summarized_info", "phone_id", "datetime", "date"}


def lifebench(folder: Path) -> Iterator[Conversation]:
    """An item's text is the values of its fields, apart from its ids, its time and the set's own summary."""
    for person in sorted(path.parent for path in folder.glob("*/phone_data")):
        records = [
            {
                "id": f"{path.stem}:{item['phone_id']}",
                "text": " ".join(
                    map(str, _leaves([value for name, value in item.items() if name not in _NOT_CONTENT]))
                ),
                "time": datetime.fromisoformat(item.get("datetime") or item["date"]).replace(tzinfo=UTC),
            }
            for path in sorted((person / "phone_data").glob("*.json"))
            for item in _load(path)
        ]
        known = {}
        records = [record for record in records if known.setdefault(record["id"], record) is record]  # a few repeat
        questions = [
            Question(asked["question"], evidence)
            for asked in _load(person / "QA/QA_clean.json")
            if (evidence := frozenset(f"{e['type']}:{e['id']}" for e in asked.get("evidence") or []))
            and evidence <= known.keys()
        ]
        yield Conversation(f"{folder.name}-{person.name}", records, questions)


READERS = {"locomo": conversations, "beam": beam, "lifebench-en": lifebench, "lifebench-zh": lifebench}


def read(data: Path, name: str) -> list[Conversation]:
    if not (found := list(READERS[name](data / name))):
        raise SystemExit(f"There is no {name} data in {data / name}. See docs/measurements.md.")
    return found


def found_share(question: Question, ids) -> float:
    return len(question.evidence.intersection(ids)) / len(question.evidence)
