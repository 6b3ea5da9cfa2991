"""Runs tasks on variants with paired seeds, and saves each result as it comes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path

from wakeful.app.evals import results
from wakeful.app.evals.ladder import ABLATIONS, LADDER, Stage, Variant
from wakeful.app.evals.live import LiveModel
from wakeful.app.evals.playing import TOKENS_PER_TURN, Play
from wakeful.app.evals.tasks import Task
from wakeful.app.settings import Settings, environment
from wakeful.cognition.types.errors import InvalidInput, ModelError, WakefulError
from wakeful.graphs.llm.errors import advise
from wakeful.graphs.llm.providers import UNKNOWN_CONTEXT
from wakeful.memory.recall.embedding import choose_embedding

_USUAL_TOKENS = {"bare": 500, "review": 1000, "vectors": 600, "cycle": 2800, "awake": 3200}
"""For each turn, as the offline battery measures them, with room for a real model's longer replies."""


@dataclass(frozen=True)
class Evaluation:
    tasks: Sequence[Task]
    variants: Sequence[Variant]
    seeds: int
    model: LiveModel | None = None
    judge: LiveModel | None = None

    @property
    def plays(self) -> int:
        return len(self.tasks) * len(self.variants) * self.seeds

    def estimate(self) -> int:
        """The tokens that it is likely to take, if none of its calls is cached."""
        turns = sum(task.turns for task in self.tasks)
        rubrics = sum(bool(step.rubric) for task in self.tasks for step in task.steps) if self.judge else 0
        return self.seeds * sum(turns * _USUAL_TOKENS[variant.kind] + rubrics * 300 for variant in self.variants)

    def run(self, settings: Settings, folder: Path, on_result: Callable[[], object]) -> None:
        """Every variant plays a task before any plays the next, so that a run that is cut short is still paired."""
        embedder = {name: getattr(settings, name) for name in ("embedder", "embedder_url", "embedder_key")}
        embedding = choose_embedding(settings.embedder, settings.embedder_url, settings.embedder_key, environment())
        if embedding.wanted:
            embedding.loaded()
        elif any(variant.kind == "vectors" for variant in self.variants):
            raise InvalidInput(
                "The vectors rung needs an embedder. Set WAKEFUL_EMBEDDER, or choose others with --rung."
            )
        results.begin(folder, self._plan(embedding.name))
        with closing(Stage(embedder, embedding, self.model.route.context if self.model else UNKNOWN_CONTEXT)) as stage:
            for seed, task, variant in product(range(self.seeds), self.tasks, self.variants):
                model = partial(self.model.answer, seed) if self.model else None
                judge = _blamed_on(self.judge)(partial(self.judge.answer, seed)) if self.judge else None
                with _blamed_on(self.model):
                    results.save(folder, Play(task, seed, variant, stage, model).run(judge))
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
def _blamed_on(model: LiveModel | None) -> Iterator[None]:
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


def choose_tasks(tasks: Sequence[Task], names: Sequence[str], *, live: bool) -> list[Task]:
    """Those of the named suites or tasks that have something to score."""
    if unknown := set(names) - {name for task in tasks for name in (task.suite, task.id)}:
        suites = ", ".join(dict.fromkeys(task.suite for task in tasks))
        raise InvalidInput(f"There is no suite or task {min(unknown)}. The suites are: {suites}.")
    named = (task for task in tasks if not names or task.suite in names or task.id in names)
    if chosen := [task for task in named if any(step.expectations(live=live) for step in task.steps)]:
        return chosen
    raise InvalidInput(f"None of these tasks has a check that is scored {'live' if live else 'offline'}.")
