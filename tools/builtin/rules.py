"""The built-in tool that keeps a rule. The model fills in the checks, in any language, and code enforces them."""

from typing import Literal, Self

from pydantic import Field, model_validator

from wakeful.cognition.types.calls import ToolResult
from wakeful.cognition.types.checks import BulletCheck, Check, JsonCheck, LengthCheck, TextCheck
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.style import CharacterCheck, Style, StyleCheck
from wakeful.tools.base import Situation, builtin
from wakeful.tools.builtin.proposals import backed, propose


class NewRule(Frozen):
    rule: str = Field(description="In the user's words.")
    standing: bool = Field(True, description="False for this reply only.")
    at_most: int | None = Field(None, ge=1)
    at_least: int | None = Field(None, ge=1)
    unit: Literal["words", "sentences", "characters"] = "words"
    never_say: tuple[str, ...] = Field((), description="Words, values or characters.")
    always_say: tuple[str, ...] = ()
    without: tuple[Literal[Style, "bullets"], ...] = ()
    json_keys: list[str] | None = None

    @model_validator(mode="after")
    def _can_be_kept(self) -> Self:
        if self.at_most and self.at_least and self.at_most < self.at_least:
            raise ValueError("at_most is less than at_least")
        if not all(map(str.strip, [*self.never_say, *self.always_say])):
            raise ValueError("never_say and always_say take no empty text")
        return self

    @property
    def checks(self) -> list[Check]:
        bounds: dict[Literal["at least", "at most"], int | None] = {"at least": self.at_least, "at most": self.at_most}
        checks: list[Check] = [LengthCheck(unit=self.unit, bound=b, count=n) for b, n in bounds.items() if n]
        checks += map(_ban, self.never_say)
        checks += (TextCheck(text=text, required=True) for text in self.always_say)
        checks += (BulletCheck(required=False) if s == "bullets" else StyleCheck(without=s) for s in self.without)
        return checks if self.json_keys is None else [*checks, JsonCheck.with_keys(self.json_keys)]


def _ban(text: str) -> Check:
    return TextCheck(text=text, required=False) if any(map(str.isalnum, text)) else CharacterCheck(banned=(text,))


def _rule_is_backed(arguments: NewRule, situation: Situation) -> bool:
    """The user's words can back the rule's text, but not the checks that the model adds to it."""
    return backed([arguments.rule], situation, whole_sentences=True) and not (
        arguments.checks and situation.needs_backing
    )


@builtin(NewRule, _rule_is_backed, bookkeeping=True)
def add_rule(arguments: NewRule, situation: Situation) -> ToolResult:
    """Keep the user's rule for your replies. Give only checks that hold for every reply."""
    if not _rule_is_backed(arguments, situation):
        return propose("add_rule", arguments.model_copy(update={"standing": True}), "rule", situation)
    rule = situation.stores.rules.add(
        arguments.rule,
        arguments.checks,
        episode=None if arguments.standing else situation.trace.episode,
        origin="tool",
        sources=[situation.message.id],
    )
    for caveat in rule.caveats():
        situation.log.warn(caveat)
    return ToolResult(text=f"Added. {'It is checked.' if rule.checked else 'Nothing checks it, so keep it yourself.'}")
