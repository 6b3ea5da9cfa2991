"""The self-state: load, uncertainty, budget and other figures that are shown to the model and tune the auction."""

from collections.abc import Sequence

from pydantic import Field

from wakeful.cognition.attention.auction import HIGH_LOAD, Entry
from wakeful.cognition.types.frozen import Frozen

LOW_BUDGET = 0.2
CONFUSED = 0.7


class SelfStateSettings(Frozen):
    enabled: bool = Field(True, description="Tell the model if its state needs action, and drop weak bids under load.")
    always: bool = Field(False, description="Show the model the figures of its self-state in every prompt.")


class SelfState(Frozen):
    focus: str = ""
    """The specialist whose bid was strongest."""
    load: float = 0
    """The share of the model's context that the last prompt took."""
    uncertainty: float = 0
    """One minus the strength of the best thing that memory offered."""
    prediction_error: float = 0
    """How surprising the last day's missed expectations were."""
    limitations: tuple[str, ...] = ()
    """The tools that have failed three times running."""
    conflicts: int = 0
    """How many are open."""
    budget_left: float = 1
    """The share of today's tokens that is unspent."""

    disagreement: float = 0
    """Among the forks of this episode's deliberation."""
    thoughts: tuple[str, ...] = ()
    """The last three, if they are of the past week."""

    @property
    def confusion(self) -> float:
        """From failures, conflicts and disagreement. Idleness adds nothing."""
        clear = 0.85**self.conflicts * 0.7 ** len(self.limitations) * (1 - self.prediction_error / 3)
        return round(1 - clear * (1 - self.disagreement / 2), 3)

    def attending(self, entries: Sequence[Entry]) -> "SelfState":
        """The state after a turn's first auction."""
        winners = [entry for entry in entries if entry.won and entry.bid.kind != "message"]
        strongest = max(winners, key=lambda entry: entry.score, default=None)
        recalled = max((entry.bid.salience for entry in winners if entry.bid.sources and not entry.bid.age), default=0)
        focus = strongest.bid.specialist if strongest else "perception"
        return self.model_copy(update={"focus": focus, "uncertainty": round(1 - recalled, 3)})

    @property
    def figures(self) -> str:
        return f"focus: {self.focus}; load: {self.load:.0%}; today's token budget left: {self.budget_left:.0%}"

    def advice(self) -> list[str]:
        """What the model should do about its state. As a rule there is nothing."""
        lines = []
        if self.prediction_error >= 0.1:
            lines.append("Tools have lately not done as expected, so check their results.")
        if self.limitations:
            lines.append(f"{', '.join(self.limitations)} failed three times running. Do not rely on that.")
        if self.load > HIGH_LOAD:
            lines.append("Your context is nearly full. Be brief.")
        return lines

    def lines(self) -> list[str]:
        """The whole state in words."""
        conflicts = [f"open conflicts: {self.conflicts}"] if self.conflicts else []
        return [self.figures, *self.advice(), *conflicts, *(f"recent thought: {thought}" for thought in self.thoughts)]
