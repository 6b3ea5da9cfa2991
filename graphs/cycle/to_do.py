"""The part of the user's to-do list that a prompt shows."""

from wakeful.cognition.language.topics import is_about_tasks
from wakeful.cognition.types.tasks import within_budget
from wakeful.graphs.cycle import prompts
from wakeful.graphs.dependencies import Dependencies


def to_do_lines(message: str, deps: Dependencies) -> list[str]:
    if not (tokens := deps.settings.tasks.tokens):
        return []
    tasks, now, said = deps.stores.tasks.open(), deps.stores.scope.now(), message[:2000]
    if not tasks:
        return [prompts.NO_TASKS] * is_about_tasks(said)
    shown = within_budget(
        tasks, said, now, min(tokens, deps.gateway.context("act") // 20) if deps.has_model else tokens
    )
    return prompts.to_do([task.line(now) for task in shown], len(tasks) - len(shown))
