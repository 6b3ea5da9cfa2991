"""Tells by keywords what a message is about, so that a specialist knows when to bid."""

from wakeful.cognition.language.words import caseless

_PAST = caseless(
    r"\b(?:was|were|did|had|used? to|before|previous\w*|earlier|former\w*|original\w*|old|first|then|"
    r"histor\w+|chang\w+|moved|ago)\b|以前|之前|原来|曾经"
)
_TIMERS = caseless(r"\b(?:remind\w*|timers?|alarms?|snooze|cancel|schedule\w*|coming up|due)\b")
_GOALS = caseless(r"\b(?:goals?|working on|progress|tasks?|projects?)\b")
_ONESELF = caseless(r"\b(?:know|remember|tell me) about (?:me|myself)\b|\bwho am i\b|\bmy profile\b")
_ALL = caseless(
    r"\b(?:how (?:many|often)|(?:list|name|show)(?: me)? (?:all|every)|every time|in total|altogether)\b|几次"
)


def asks_for_all(text: str) -> bool:
    """Whether the answer needs every match, as a count does."""
    return bool(_ALL.search(text))


def asks_about_oneself(text: str) -> bool:
    return bool(_ONESELF.search(text))


def is_about_the_past(text: str) -> bool:
    return bool(_PAST.search(text))


def is_about_timers(text: str) -> bool:
    return bool(_TIMERS.search(text))


def is_about_goals(text: str) -> bool:
    return bool(_GOALS.search(text))
