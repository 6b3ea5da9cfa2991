"""The journal of tool calls, and `mind.actions`.

The calls that the model asks for are stored first (the plan). Each call is written again just before it runs (its
claim), and its result after. So after a crash no call runs twice, and a claim with no result has an unknown outcome.
"""

import builtins
import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Row, func

from wakeful.cognition.attention.prediction import Expectation, Prediction
from wakeful.cognition.rules.policy import Traits
from wakeful.cognition.types.calls import UNKNOWN, Action, ToolCall, ToolEvent, ToolResult
from wakeful.cognition.types.clocks import SKEW
from wakeful.cognition.types.episodes import Plan
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.limits import accept_count, accept_name
from wakeful.memory.db.schema import journal, plans
from wakeful.memory.db.scope import Scope, new_id
from wakeful.memory.stores.processes import has_died, this_process

TRACK_RECORD = 20
"""How many of the latest predictions are read."""


class Journal:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def save_plan(self, episode: str, plan: Plan) -> None:
        self._scope.put(plans, {"episode": episode, "round": plan.round, "plan": plan.model_dump(mode="json")})

    def plans(self, episode: str) -> list[Plan]:
        """The plans of an unfinished episode, oldest first."""
        query = self._scope.select(plans, plans.c.plan).where(plans.c.episode == episode).order_by(plans.c.round)
        return list(map(Plan.model_validate, self._scope.db.values(query)))

    def drop_plans(self, episode: str) -> None:
        self._scope.db.write(self._scope.delete(plans).where(plans.c.episode == episode))

    def claim(
        self, episode: str, step: int, call: ToolCall, traits: Traits, expected: Expectation | None, timeout: float
    ) -> None:
        """Note that a call is about to run. Call this in the transaction that found no result for the step."""
        row = {
            "id": new_id(),
            "episode": episode,
            "step": step,
            "tool": call.name,
            "arguments": call.arguments,
            "reach": "internal" if traits.internal else "reads" if traits.read_only else "effects",
            "claimed": self._scope.now(),
            "process": this_process(),
            "deadline": time.time() + timeout,
            "expected": expected and expected.text,
            "probability": expected and expected.probability,
            "status": "running",
        }
        self._scope.add(journal, row)

    def record(self, episode: str, step: int, result: ToolResult, met: bool | None = None) -> None:
        statement = self._scope.update(journal).where(journal.c.episode == episode, journal.c.step == step)
        self._scope.db.write(statement.values(result=result.model_dump(mode="json"), status=result.status, met=met))

    def reword(self, episode: str, step: int, result: ToolResult) -> None:
        """Replace the result of a call that has ended, and leave its status and prediction as they are."""
        ended = journal.c.episode == episode, journal.c.step == step, journal.c.result.is_not(None)
        self._scope.db.write(self._scope.update(journal).where(*ended).values(result=result.model_dump(mode="json")))

    def withdraw(self, episode: str, step: int) -> None:
        self._scope.db.write(self._scope.delete(journal).where(journal.c.episode == episode, journal.c.step == step))

    def result(self, episode: str, step: int) -> ToolResult | None:
        """What came of a step, or None if it was never claimed."""
        rows = self._rows(journal.c.episode == episode, journal.c.step == step)
        return next((ToolResult.model_validate(row.result) if row.result else UNKNOWN for row in rows), None)

    def events(self, episodes: Sequence[str]) -> dict[str, list[ToolEvent]]:
        """By episode, the calls that were run, in order. Their ids have the nine characters that Mistral insists on."""
        found = defaultdict(list)
        for row in reversed(self._rows(self._scope.among(journal.c.episode, episodes)) if episodes else []):
            call = ToolCall(id=row.id[:9], name=row.tool, arguments=row.arguments)
            found[row.episode].append(ToolEvent(call=call, result=row.result or UNKNOWN))
        return found

    def result_of(self, call: ToolCall, episodes: Sequence[str]) -> ToolResult | None:
        """The result of the very same call, if it succeeded in one of the episodes."""
        rows = self._rows(journal.c.episode.in_(episodes), journal.c.tool == call.name, journal.c.status == "ok")
        return next((ToolResult.model_validate(row.result) for row in rows if row.arguments == call.arguments), None)

    def ran_in(self, episodes: Sequence[str]) -> list[Action]:
        """The calls of these episodes that took effect, or may have."""
        rows = self._rows(journal.c.episode.in_(episodes), journal.c.status.not_in(("failed", "not_run")))
        return list(map(self._action, rows))

    def actions_in_last_hour(self) -> int:
        since = self._claimed_since(self._scope.now() - timedelta(hours=1))
        return int(
            self._scope.db.value(self._scope.select(journal, func.count()).where(since, journal.c.reach != "internal"))
        )

    def predictions(self, tool: str) -> list[Prediction]:
        """The latest predictions about a tool's results that could be checked, newest first."""
        return self._predictions(journal.c.tool == tool)

    def predictions_since(self, since: datetime) -> list[Prediction]:
        return self._predictions(self._claimed_since(since))

    def effects(self, episodes: Sequence[str] | None = None, *, also: Sequence[str] = ()) -> list[ToolCall]:
        """The latest successful calls that had outside effects or used a tool in `also`, in these episodes or all."""
        changes = (journal.c.reach == "effects") | journal.c.tool.in_(also)
        where = [journal.c.episode.in_(episodes)] if episodes else []
        rows = self._rows(changes, journal.c.status == "ok", *where, limit=2000)
        return [ToolCall(id=row.id, name=row.tool, arguments=row.arguments) for row in rows]

    def latest(self, limit: int) -> list[Action]:
        return list(map(self._action, self._rows(journal.c.reach != "internal", limit=limit)))

    def unknown(self) -> list[Action]:
        """The calls with outside effects that may or may not have happened."""
        rows = self._rows(journal.c.status.in_(("running", "unknown")), journal.c.reach == "effects")
        return [action for action in map(self._action, rows) if action.status == "unknown"]

    def is_in_doubt(self, call: ToolCall) -> bool:
        return any((action.tool, action.arguments) == (call.name, call.arguments) for action in self.unknown())

    def settle(self, id_: str, *, happened: bool) -> None:
        with self._scope.db.transaction():
            if not (rows := self._rows(journal.c.id == id_)) or self._action(rows[0]).status != "unknown":
                raise NotFound(f"There is no action {id_} with an unknown outcome.")
            text = f"The operator has confirmed that this call {'took' if happened else 'did not take'} effect."
            self.record(rows[0].episode, rows[0].step, ToolResult(text=text, status="ok" if happened else "failed"))

    def _claimed_since(self, since: datetime) -> ColumnElement[bool]:
        """Matches the calls since then, except those that a wrong clock has dated in the future."""
        return (journal.c.claimed > since) & (journal.c.claimed <= self._scope.now() + SKEW)

    def _predictions(self, condition: ColumnElement[bool]) -> list[Prediction]:
        rows = self._rows(journal.c.met.is_not(None), condition, limit=TRACK_RECORD)
        return [Prediction(probability=row.probability, met=row.met, time=row.claimed) for row in rows]

    def _rows(self, *conditions: Any, limit: int | None = None) -> list[Row[*tuple[Any, ...]]]:
        query = self._scope.select(journal).where(*conditions).order_by(journal.c.seq.desc()).limit(limit)
        return list(self._scope.db.rows(query))

    def _action(self, row: Row[*tuple[Any, ...]]) -> Action:
        abandoned = row.status == "running" and (row.deadline < time.time() or has_died(row.process))
        status = "unknown" if abandoned else row.status
        return self._scope.typed(Action, row, time=self._scope.local(row.claimed), status=status)


class Actions:
    """`mind.actions`: the journal of what the mind has done in the world."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def list(self, limit: int = 50) -> builtins.list[Action]:
        """Newest first."""
        return self._journal.latest(accept_count(limit, "limit"))

    def unknown(self) -> builtins.list[Action]:
        """The calls that may or may not have taken effect. They stay listed until they are settled."""
        return self._journal.unknown()

    def settle(self, action: str, *, happened: bool) -> None:
        """Say whether a call with an unknown outcome took effect. This runs nothing."""
        self._journal.settle(accept_name(action, "action's id"), happened=happened)
