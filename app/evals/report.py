"""Builds the Markdown report from the saved results."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import mean

import numpy as np

from wakeful.app.evals.ladder import LADDER
from wakeful.app.evals.results import Plan, Result

RESAMPLES = 5000
FEW_TASKS = 10
"""Resampling fewer says little, so their steps are resampled too."""
OFFLINE = (
    "Offline, with a scripted model. The scores are of what the runtime controls: what reached the prompt, what was "
    "caught, and what fired. **They are not answer quality.** A script cannot review, so that rung equals the bare one."
)


def report(plan: Plan, saved: Sequence[Result]) -> str:
    table = _Table(plan, saved)
    lines = [
        "# Evaluation",
        "",
        f"Live, with {plan.model}. The scores are of its answers and actions." if plan.model else OFFLINE,
        "",
        f"Tasks: {len(table.tasks)}. Paired seeds: {plan.seeds}. Every agent may spend {plan.tokens_per_turn:,} tokens "
        "for each turn. A task's score is the share of its checked steps that passed. Intervals are 95%, from "
        "resampling the tasks.",
    ]
    if (planned := len(plan.tasks) * len(plan.variants) * plan.seeds) > len(table.results):
        lines += ["", f"**It was cut short:** this covers {len(table.results)} of {planned} trials."]
    return "\n".join([*lines, *(table.sections() if table.tasks else ())]) + "\n"


class _Table:
    def __init__(self, plan: Plan, saved: Sequence[Result]) -> None:
        self._plan = plan
        played: dict[tuple[str, int], list[Result]] = defaultdict(list)
        for result in saved:
            played[result.task, result.seed].append(result)
        self.results = [each for paired in played.values() if len(paired) == len(plan.variants) for each in paired]
        self.tasks = list(dict.fromkeys(result.task for result in self.results))
        scores: dict[tuple[str, str], list[float]] = defaultdict(list)
        for result in self.results:
            scores[result.variant, result.task].append(100 * result.score)
        self._scores = {name: np.array([mean(scores[name, task]) for task in self.tasks]) for name in plan.variants}
        self._rungs = [rung.name for rung in LADDER if rung.name in plan.variants]
        self._passes = {  # 100 or 0 for each checked step, in the same order for every rung
            name: np.array([100 * (not step.faults) for r in self.results if r.variant == name for step in r.checked])
            for name in self._rungs
        }

    def sections(self) -> Iterator[str]:
        rungs, suites = self._rungs, [task.partition("/")[0] for task in self.tasks]
        heads = ["rung", "score", "beside the rung below", "calls a task", "tokens a task"]
        yield from _section("The ladder", [*heads, "judge"] if self._plan.judge else heads, map(self._rung, rungs))
        if len(self.tasks) < FEW_TASKS <= len(self._passes[rungs[0]]):
            yield from _section("By checked step", ["rung", "passed", *heads[1:3]], map(self._by_step, rungs))
        by_suite = (
            [suite, *(f"{self._scores[rung][[each == suite for each in suites]].mean():.0f}" for rung in rungs)]
            for suite in dict.fromkeys(suites)
        )
        yield from _section("By suite", ["suite", *rungs], by_suite)
        if ablations := [name for name in self._plan.variants if name not in rungs]:
            heads = ["switch", f"beside {rungs[-1]}", "tokens", "tasks that changed"]
            yield from _section("Ablations", heads, map(self._ablation, ablations))
        by_task = ([task, *(f"{self._scores[rung][at]:.0f}" for rung in rungs)] for at, task in enumerate(self.tasks))
        yield from _section("By task", ["task", *rungs], by_task)

    def _rung(self, name: str) -> list[str]:
        own, gain = [result for result in self.results if result.variant == name], self._gain(name, self._scores)
        calls = mean(result.calls for result in own)
        row = [name, _interval(self._scores[name]), gain, f"{calls:.1f}", f"{self._tokens(name):,.0f}"]
        verdicts = [step.verdict.passed for result in own for step in result.checked if step.verdict]
        judged = f"{verdicts.count(True)} of {len(verdicts)} passed, {verdicts.count(None)} unreadable"
        return [*row, judged] if self._plan.judge else row

    def _by_step(self, name: str) -> list[str]:
        passes, gain = self._passes[name], self._gain(name, self._passes)
        return [f"{name}, by step", f"{np.count_nonzero(passes)} of {len(passes)}", _interval(passes), gain]

    def _gain(self, name: str, scores: Mapping[str, np.ndarray]) -> str:
        """A rung's lead over the one below it."""
        at = self._rungs.index(name)
        return _interval(scores[name] - scores[self._rungs[at - 1]], "+") if at else ""

    def _ablation(self, name: str) -> list[str]:
        change = self._scores[name] - self._scores[self._rungs[-1]]
        changed = [f"{task} ({by:+.0f})" for task, by in zip(self.tasks, change, strict=True) if by]
        listed = ", ".join(changed[:4]) + (f" and {len(changed) - 4} more" if len(changed) > 4 else "")
        cost = self._tokens(name) / max(self._tokens(self._rungs[-1]), 1) - 1
        return [name, _interval(change, "+"), f"{cost:+.0%}", listed or "none"]

    def _tokens(self, name: str) -> float:
        return mean(result.tokens for result in self.results if result.variant == name)


def _interval(scores: np.ndarray, sign: str = "") -> str:
    if len(scores) < 2:
        return f"{scores.mean():{sign}.0f}"
    means = np.random.default_rng(0).choice(scores, (RESAMPLES, len(scores))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{scores.mean():{sign}.0f} ({low:{sign}.0f} to {high:{sign}.0f})"


def _section(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    yield from ("", f"## {title}", "", f"| {' | '.join(heads)} |", "|---" * len(heads) + "|")
    yield from (f"| {' | '.join(row)} |" for row in rows)
