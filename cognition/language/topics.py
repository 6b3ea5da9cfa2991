"""Tells by keywords what a message is about, so that a specialist knows when to bid."""

import re

from wakeful.cognition.language.words import caseless, terms

_PAST = caseless(
    r"\b(?:was|were|did|had|used? to|before|previous\w*|earlier|former\w*|original\w*|old|first|then|"
    r"histor\w+|chang\w+|moved|ago)\b|以前|之前|原来|曾经"
)
_TIMERS = caseless(
    r"\b(?:remind\w*|timers?|alarms?|snooze|cancel|schedule\w*|coming up|due|deadlines?|upcoming|agenda|forgetting)\b"
)
_GOALS = caseless(r"\b(?:goals?|working on|progress|tasks?|projects?|deadlines?|to-?dos?)\b")
_ONESELF = caseless(r"\b(?:know|remember|tell me) about (?:me|myself)\b|\bwho am i\b|\bmy profile\b")
_ALL = caseless(
    r"\b(?:how (?:many|often)|(?:list|name|show)(?: me)? (?:all|every)|every time|in total|altogether)\b|几次"
)
_A_TEXT = caseless(
    r"\b(?:(?:the|that|this|an?y|my|his|her|their|last|latest|which|what)(?: \w+){0,2} |\w's )"
    r"(?:e-?mails?|mails?|inbox|messages?|letters?|newsletters?|documents?|pdf|files?|notes|pages?|articles?|reports?|"
    r"manual|contract|invoice|quote|feed|chat)\b|"
    r"(?<!\bI )(?<!\byou )\b(?:wrote|written|replied|(?:c[oa]me|got) back (?:with|to)|(?:e-?)?mailed|sen[dt] (?:me|"
    r"us))\b|"
    r"\b(?:did|does) (?!I\b|you\b).* (?:say|write)\b|"
    r"\b(?:heard?|news|anything|word) (?:back )?from\b|邮件|文档|来信"
)
_DETAIL = caseless(
    r"^(?:do|does|did|is|are|was|were|has|have|will)\b|"
    r"\b(?:when|where|which|who|whose|what|how (?!do|does|can|to|come)\w+)\b|[？?]$(?<=[^\x00-\x7f].)"
)
_NO_DETAIL = caseless(
    r"\b(?:mean|difference|your? \w*(?:advi|suggest|recommend|sa[iy]|gave|told)\w*|"
    r"(?:i|we)(?: \w+)? (?:tell|told|mention|decid|talk|discuss|ask)\w*)\b"
)
_PERSONAL = re.compile(r"(?i:\b(?:the|my|our|we|i|me|us)\b)|(?<=\w )[A-Z]|[^\x00-\u024f’]")
_NAME = re.compile(r"(?<=[\w,:] )[A-Z]\w+|(?<![\w-])[\w-]+(?=@|\.\w)")


def asks_for_a_detail(question: str) -> bool:
    """True of "When is the boiler fixed?". Not of a request to explain, nor of one about our own earlier talk."""
    return bool(_DETAIL.search(question)) and not _NO_DETAIL.search(question)


def subject_of(question: str) -> set[str]:
    """Its terms, without those that only give its form."""
    return set(terms(question)) - set(terms("much many long time get need"))


def is_personal(question: str) -> bool:
    """Whether it may be about the user's own affairs: it has "the", "my" or a name, or is in another script."""
    return bool(_PERSONAL.search(question))


def names_in(text: str) -> set[str]:
    """The terms that are capitalised inside a sentence, or are part of an address."""
    return set(terms(" ".join(_NAME.findall(text))))


def speaks_of_a_text(message: str) -> bool:
    """Whether it refers to a mail, a document or what somebody wrote."""
    return bool(_A_TEXT.search(message[:4000].replace("’", "'")))


def asks_for_all(text: str) -> bool:
    """Whether the answer needs every match, as a count does."""
    return bool(_ALL.search(text))


def asks_about_oneself(text: str) -> bool:
    return bool(_ONESELF.search(text))


def is_about_the_past(text: str) -> bool:
    return bool(_PAST.search(text))


def is_about_timers(text: str) -> bool:
    return bool(_TIMERS.search(text))


def asks_for_the_list(text: str) -> bool:
    return bool(re.search(r"(?i)\b(?:reminders|timers|alarms)\b", text))


def is_about_tasks(text: str) -> bool:
    return bool(re.search(r"(?i)\b(?:to-?dos?|to do list|task list|(?:my|open) tasks)\b", text))


def is_about_goals(text: str) -> bool:
    return bool(_GOALS.search(text))
