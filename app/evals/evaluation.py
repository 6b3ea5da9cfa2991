"""`Evaluation`: runs each task on each variant with the same seeds, and saves each result as it comes."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path

from wakeful.app.evals import results
from wakeful.app.evals.ladder import ABLATIONS, LADDER, AgentFactory, Variant
from wakeful.app.evals.live_model import LiveModel
from wakeful.app.evals.tasks import Task
from wakeful.app.evals.trial import TOKENS_PER_TURN, Trial
from wakeful.app.settings import Settings, environment
from wakeful.cognition.types.errors import InvalidInput, ModelError, WakefulError
from wakeful.graphs.llm.errors import advise
from wakeful.graphs.llm.providers import UNKNOWN_CONTEXT
from wakeful.memory.recall.embedding import choose_embedding

_USUAL_TOKENS = {"bare": 500, "review": 1000, "vectors": 600, "cycle": 2800, "awake": 3200}
"""Tokens per turn, as the offline battery measures them, with room for a real model's longer replies."""


@dataclass(frozen=True)
class Evaluation:
    tasks: Sequence[Task]
    variants: Sequence[Variant]
    seeds: int
    model: LiveModel | None = None
    judge: LiveModel | None = None

    @property
    def trials(self) -> int:
        return len(self.tasks) * len(self.variants) * self.seeds

    def estimate(self) -> int:
        """The tokens that the run is likely to use, if no call is cached."""
        turns = sum(task.turns for task in self.tasks)
        rubrics = sum(bool(step.rubric) for task in self.tasks for step in task.steps) if self.judge else 0
        return self.seeds * sum(turns * _USUAL_TOKENS[variant.kind] + rubrics * 300 for variant in self.variants)

    def run(self, settings: Settings, folder: Path, on_result: Callable[[], object]) -> None:
        """All variants finish a task before the next begins, so the results of an interrupted run are still paired."""
        embedding = choose_embedding(settings.embedder, settings.embedder_url, settings.embedder_key, environment())
        if embedding.wanted:
            embedding.loaded()
        elif any(variant.kind == "vectors" for variant in self.variants):
            raise InvalidInput(
                "The vectors rung needs an embedder. Set WAKEFUL_EMBEDDER, or choose others with --rung."
            )
        results.begin(folder, self._plan(embedding.name))
        context = self.model.route.context if self.model else UNKNOWN_CONTEXT
        with tempfile.TemporaryDirectory(prefix="wakeful-eval-") as home:
            agents = AgentFactory(Path(home), settings, embedding, context)
            for seed, task, variant in product(range(self.seeds), self.tasks, self.variants):
                model = partial(self.model.answer, seed) if self.model else None
                judge = _errors_of(self.judge)(partial(self.judge.answer, seed)) if self.judge else None
                with _errors_of(self.model):
                    results.save(folder, Trial(task, seed, variant, agents, model).run(judge))
                on_result()

    def _plan(self, embedder: str) -> results.Plan:
        return results.Plan(
            version=version("wakeful"),
            model=self.model.route.name if self.model else None,
            judge=self.judge.route.name if self.judge else None,
            embedder=embedder,
            variants=[variant.name for variant in self.variants],
            tasks=[task.id for task in self.tasks],
            seeds=self.seeds,
            tokens_per_turn=TOKENS_PER_TURN,
        )


@contextmanager
def _errors_of(model: LiveModel | None) -> Iterator[None]:
    """Turn a provider's error into one that names this model, and leaves its key out."""
    try:
        yield
    except WakefulError:
        raise
    except Exception as error:  # a boundary: every provider has errors of its own
        if not model:
            raise
        raise ModelError(advise(model.route, error)) from error


def choose_variants(names: Sequence[str], *, ablations: bool) -> list[Variant]:
    known = {variant.name: variant for variant in (*LADDER, *ABLATIONS)}
    if unknown := [name for name in names if name not in known]:
        raise InvalidInput(f"There is no rung {unknown[0]}. There are: {', '.join(known)}.")
    wanted = {*(names or (variant.name for variant in LADDER)), *(each.name for each in ABLATIONS if ablations)}
    if any(each.name in wanted for each in ABLATIONS):
        wanted.add(LADDER[-1].name)  # which an ablation is compared with
    return [variant for name, variant in known.items() if name in wanted]


def choose_tasks(tasks: Sequence[Task], names: Sequence[str], *, live: bool, no_tools: bool = False) -> list[Task]:
    """The tasks that have a check to score: those named by suite or id, or else all that do not wait for a request."""
    if unknown := set(names) - {name for task in tasks for name in (task.suite, task.id)}:
        suites = ", ".join(dict.fromkeys(task.suite for task in tasks))
        raise InvalidInput(f"There is no suite or task {min(unknown)}. The suites are: {suites}.")
    named = [task for task in tasks if task.suite in names or task.id in names or not (names or task.on_request)]
    if no_tools and not (named := [task for task in named if task.is_only_chat]):
        raise InvalidInput("Each of these tasks needs a tool or background work. Leave out --no-tools.")
    if chosen := [task for task in named if any(step.expectations(live=live) for step in task.steps)]:
        return chosen
    raise InvalidInput(f"None of these tasks has a check that is scored {'live' if live else 'offline'}.")
