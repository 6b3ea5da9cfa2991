"""Decides how much of a draft may be shown while the model is still writing. What is shown is never taken back."""

import re
from collections.abc import Sequence

from wakeful.cognition.language.promises import may_claim_keeping, promises
from wakeful.cognition.language.words import sentence_starts
from wakeful.cognition.rules.verdicts import Rule, check_draft, enforced_checks, failures
from wakeful.cognition.types.checks import BulletCheck, Check, PatternCheck, TextCheck
from wakeful.cognition.types.style import CharacterCheck, StyleCheck

_OPENS_A_BLOCK = re.compile(r"[#>|]|```|(?:[-*+•]|\d+\.) ")


def has_grown_enough(read: int, length: int) -> bool:
    """Whether to read a growing draft again. Each reading takes in all of it, so a long one is read less often."""
    return length - read > (length - 2000) // 50


def needs_whole_draft(rules: Sequence[Rule]) -> bool:
    """Whether a rule can be checked only on the finished draft, as a limit on length can."""
    return not all(_only_forbids(check) for rule in rules for check in enforced_checks(rule))


def _only_forbids(check: Check) -> bool:
    if isinstance(check, TextCheck | PatternCheck | BulletCheck):
        return not check.required
    return isinstance(check, StyleCheck | CharacterCheck)


def keeps_the_rules(start: str, rules: Sequence[Rule]) -> bool:
    """Whether these sentences break no rule, and hold no beginning of something that is banned."""
    bans = (check for rule in rules for check in rule.checks if isinstance(check, TextCheck | PatternCheck))
    return not (failures(check_draft(start, rules)) or any(ban.may_begin_in(start) for ban in bans))


def claims_an_action(start: str) -> bool:
    """Whether the text says that something was done. That can be checked only after the tool calls have run."""
    return bool(promises(start)) or may_claim_keeping(start)


def up_to(draft: str, end: int) -> str:
    """The draft up to the sentence at `end`, including its indentation, which a rewritten sentence would lack."""
    return draft[: len(draft) - len(draft[end:].lstrip(" \t"))]


def continued(released: str, draft: str) -> str:
    """The reply that begins with what has been released, and goes on with a draft that may repeat its start."""
    if draft.startswith(released):
        return draft
    ends = [0, *sentence_starts(draft), len(draft)]
    rest = draft[max(end for end in ends if released.startswith(draft[:end].rstrip())) :]
    rest = rest.lstrip(" \t") if released.endswith((" ", "\t")) else rest
    needs_a_line = _OPENS_A_BLOCK.match(rest) and "\n" not in released[len(released.rstrip()) :]
    return released + "\n\n" * bool(needs_a_line) + rest
