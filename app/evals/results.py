"""Writes and reads an evaluation's `records.jsonl`: its plan, and then a line for each result."""

from pathlib import Path

from wakeful.cognition.types.errors import InvalidInput, StoreError, explain
from wakeful.cognition.types.frozen import Frozen

RECORDS = "records.jsonl"


class Plan(Frozen):
    """The first line of the records."""

    version: str
    model: str | None
    """None for an offline run."""
    judge: str | None
    embedder: str
    variants: list[str]
    tasks: list[str]
    seeds: int
    tokens_per_turn: int


class Verdict(Frozen):
    rubric: str
    passed: bool | None
    """None if the judge's answer could not be read."""
    said: str


class Checked(Frozen):
    step: int
    output: list[str]
    faults: list[str]
    verdict: Verdict | None = None


class Result(Frozen):
    """The result of one trial: a task on one variant with one seed."""

    variant: str
    task: str
    seed: int
    checked: list[Checked]
    calls: int
    tokens: int

    @property
    def score(self) -> float:
        return sum(not step.faults for step in self.checked) / len(self.checked)


def begin(folder: Path, plan: Plan) -> None:
    if (folder / RECORDS).exists():
        if read(folder)[1]:
            raise InvalidInput(f"{folder} holds an evaluation already. Name another folder, or see it with --report.")
        (folder / RECORDS).unlink()  # only the plan of a run that never got a result
    save(folder, plan)


def save(folder: Path, line: Plan | Result) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / RECORDS).open("a", encoding="utf-8") as file:
            file.write(line.model_dump_json() + "\n")
    except OSError as error:
        raise StoreError(f"Cannot write to {folder}: {error.strerror}.") from error


def read(folder: Path) -> tuple[Plan, list[Result]]:
    try:
        first, *rest = filter(str.strip, (folder / RECORDS).read_text(encoding="utf-8-sig").split("\n"))
        return Plan.model_validate_json(first), list(map(Result.model_validate_json, rest))
    except (OSError, ValueError) as error:
        raise InvalidInput(f"{folder} holds no records of an evaluation: {explain(error)}") from error
