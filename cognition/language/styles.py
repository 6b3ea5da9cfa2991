"""The English names of what a rule of style may ban, such as "em dashes" or "headings", each with its check."""

import re

from wakeful.cognition.types.checks import BulletCheck, Check
from wakeful.cognition.types.style import CharacterCheck, StyleCheck

_CHECKS: dict[str, Check] = {
    r"emoji(?:s|es)?|smileys?|smilies": StyleCheck(without="emoji"),
    r"mark ?down|formatting": StyleCheck(without="markdown"),
    r"(?:section |markdown )?head(?:ing|er)s?": StyleCheck(without="headings"),
    r"bold(?:ing|face)?(?: text| things| words)?": StyleCheck(without="bold"),
    r"(?:markdown )?tables": StyleCheck(without="tables"),
    r"numbered lists?": StyleCheck(without="numbered lists"),
    r"code (?:block|fence)s?": StyleCheck(without="code blocks"),
    r"bullet(?:ed)?[ -]?(?:point|list)s?|bullets": BulletCheck(required=False),
    r"capital letters|capitals|upper[ -]?case letters": StyleCheck(without="capitals"),
    r"(?:em|m|long)[ -]?dash(?:es)?": CharacterCheck(banned=("—",)),
    r"en[ -]?dash(?:es)?": CharacterCheck(banned=("–",)),
    r"dashes": CharacterCheck(banned=("—", "–", " -- ")),
    r"hyphens?": CharacterCheck(banned=("-",)),
    r"semi-?colons?": CharacterCheck(banned=(";",)),
    r"colons": CharacterCheck(banned=(":",)),
    r"commas?": CharacterCheck(banned=(",",)),
    r"exclamation (?:mark|point)s?": CharacterCheck(banned=("!", "！")),
    r"question marks?": CharacterCheck(banned=("?", "？")),
    r"parenthes[ei]s": CharacterCheck(banned=("(", ")")),
    r"asterisks?": CharacterCheck(banned=("*",)),
    r"hashtags?": CharacterCheck(banned=("#",)),
    r"ampersands?": CharacterCheck(banned=("&",)),
    r"ellips[ei]s": CharacterCheck(banned=("…", "...")),
}
_SUFFIX = "(?: formatting| syntax| characters)?"
_ONE = rf"(?:{'|'.join(_CHECKS)}){_SUFFIX}"
_JOINT = r",? (?:or|and|nor) |, "
STYLES = rf"(?:the |any |an? |those |all the )?(?P<styles>{_ONE}(?:(?:{_JOINT}){_ONE}){{0,6}})"
"""A pattern for a list of them."""


def read_styles(listed: str) -> list[Check]:
    named = re.split(_JOINT, listed.lower())
    found = (
        next(check for form, check in _CHECKS.items() if re.fullmatch(rf"(?:{form}){_SUFFIX}", name)) for name in named
    )
    return list(dict.fromkeys(found))
