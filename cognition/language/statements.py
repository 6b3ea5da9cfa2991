"""Tells what a sentence does: agrees, denies, corrects, forbids, asks, or reports that something has happened."""

import re

from wakeful.cognition.language.words import caseless, is_question, sentences, terms

_DENIAL = caseless(r"\b(?:no|not|never|stopped|quit|ended|cancell?ed|any ?more)\b|n['’]t\b|[不没]")
_CORRECTION = caseless(r"\b(?:actually|instead|only|switched|changed|moved|rather|correction)\b|^no\b")
_REQUEST = caseless(
    r"(?:please )?(?:summari[sz]e|read|fetch|open|check|look|find|search|show|tell|explain|get|go|see|can|could)\b"
)
_NOT_SO = caseless(r"\b(?:not|no|never|failed|will|if|hope|when|once|should)\b|n['’]t\b")
_CLAUSE = re.compile(r"[,:;(]| with(?:out)? ")
_PROHIBITION = caseless(r"\b(?:not|never|avoid|without)\b|n['’]t\b")


def is_yes(answer: str) -> bool:
    return answer.strip().lower() in ("y", "yes", "approve", "true")


def denies(text: str) -> bool:
    return bool(_DENIAL.search(text))


def without_leading_no(sentence: str) -> str:
    """In "No, I live in Porto" the first word denies what came before, not the sentence itself."""
    return re.sub(r"(?i)^no\b[,.]", "", sentence)


def corrects(sentence: str) -> bool:
    return bool(_CORRECTION.search(sentence))


def forbids(sentence: str) -> bool:
    return bool(_PROHIBITION.search(sentence))


def is_request(sentence: str) -> bool:
    return bool(_REQUEST.match(sentence))


def states_nothing(sentence: str) -> bool:
    """True of a question, unless it is like "Did you know that I moved?"."""
    return sentence.endswith(("?", "？")) and not re.search(r"(?i)\b(?:remember|note|know) that\b", sentence)


def reports(text: str, event: str) -> bool:
    """Whether the text says that the event has happened. "The backup ran" does, and "The backup never ran" does not."""
    wanted = set(terms(event))
    stated = [sentence for sentence in sentences(text[:4000]) if not is_question(sentence)]
    return bool(wanted) and any(
        wanted <= set(terms(clause)) and _NOT_SO.findall(clause) == _NOT_SO.findall(event)
        for sentence in stated
        for clause in [sentence, *_CLAUSE.split(sentence)]
    )
