"""Rules, and the verdicts that they give on a draft."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Literal

from pydantic import Field

from wakeful.cognition.types.checks import Check, JudgedCheck, contradicts, withholds
from wakeful.cognition.types.frozen import Frozen

Origin = Literal["code", "message", "tool"]
"""Who made a rule: the API or command line, the user's own message, or the model."""


class RuleSettings(Frozen):
    enabled: bool = Field(True, description="Show rules to the model and check drafts against them.")
    parse: bool = Field(True, description="Make rules from plain instructions in the user's message.")
    judge: bool = Field(False, description="Let a model judge the rules that code cannot check, in one more call.")
    promises: bool = Field(True, description="Check what a draft says it has done or will do against the stores.")
    revisions: int = Field(2, ge=0, le=10, description="How often a failed draft is sent back. 0 turns reflection off.")


class Rule(Frozen):
    id: str
    text: str
    checks: tuple[Check, ...]
    standing: bool = True
    """It holds until it is removed, rather than for one turn."""
    checked: bool = True
    """False if some of it needs a judge and there is none. The model is still shown all of it."""
    origin: Origin = "code"
    time: datetime
    replaces: tuple[str, ...] = ()
    """On the rule that `add` returns: the ids of the older rules that it took the place of, wholly or in part."""

    def caveats(self) -> list[str]:
        """What the user should be told of a new rule. It names no text, which might be a secret."""
        unchecked = f"Code cannot check all of rule {self.id}, so it rests on the model to keep it."
        replaced = [f"Rule {self.id} replaces what it contradicts in rule {old}." for old in self.replaces]
        return replaced if self.checked else [unchecked, *replaced]

    @property
    def judged(self) -> bool:
        return any(isinstance(check, JudgedCheck) for check in self.checks)

    @property
    def withholds(self) -> bool:
        return any(withholds(check) for check in enforced_checks(self))

    def yielding_to(self, newer: Sequence[Check], origin: Origin, *, standing: bool = True) -> "Rule | None":
        """This rule without the checks that a newer rule overrides, or None if none is left."""

        def gives_way(check: Check) -> bool:
            if not any(contradicts(new, check) for new in newer):
                return False
            if withholds(check):  # only a standing rule lifts a ban, and only code lifts one that code made
                return standing and (origin == "code" or (origin == "message" and self.origin != "code"))
            return origin != "tool" or self.origin != "code"

        return self.without(gives_way)

    def without(self, goes: Callable[[Check], bool]) -> "Rule | None":
        kept = tuple(check for check in self.checks if not goes(check))
        if kept == self.checks:
            return self
        text = "; ".join(check.describe() for check in kept)
        return self.model_copy(update={"checks": kept, "text": text}) if kept else None


class Violation(Frozen):
    """A rule that a reply does not meet."""

    rule: str
    """The rule's id."""
    text: str
    problem: str


class Verdict(Frozen):
    """The result of one check on one draft."""

    rule: str
    text: str
    problem: str | None = None
    withholds: bool = False

    def violation(self) -> Violation:
        """The failure as the user may see it, which must not give away what the rule forbids."""
        if self.withholds:
            return Violation(rule=self.rule, text="A rule that forbids some content", problem="the draft was withheld")
        return Violation(rule=self.rule, text=self.text, problem=self.problem or "")


def enforced_checks(rule: Rule) -> list[Check]:
    """The rule's checks, without those that need a judge if there is none."""
    return [check for check in rule.checks if rule.checked or not isinstance(check, JudgedCheck)]


def in_force(rules: Sequence[Rule]) -> list[Rule]:
    """The rules for one turn. Those made for that turn set aside standing rules of form that they contradict."""
    for_turn = [rule for rule in rules if not rule.standing]
    standing = [rule for rule in rules if rule.standing]
    for newer in for_turn:
        standing = [*filter(None, (rule.yielding_to(newer.checks, newer.origin, standing=False) for rule in standing))]
    return [*standing, *for_turn]


def check_draft(draft: str, rules: Iterable[Rule]) -> list[Verdict]:
    """The verdict of every check that code can make."""
    return [
        Verdict(rule=rule.id, text=rule.text, problem=check.problem(draft), withholds=withholds(check))
        for rule in rules
        for check in rule.checks
        if not isinstance(check, JudgedCheck)
    ]


def failures(verdicts: Iterable[Verdict]) -> list[Verdict]:
    return [verdict for verdict in verdicts if verdict.problem]


def is_forbidden(text: str, rules: Iterable[Rule]) -> bool:
    """Whether the text holds something that a rule says must never be shown."""
    bans = [rule for rule in rules if rule.withholds]
    return any(verdict.withholds for verdict in failures(check_draft(text, bans)))
