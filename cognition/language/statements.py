"""Tells what a sentence does: denies, corrects, forbids, asks, or reports that something has happened."""

import re

from wakeful.cognition.language.words import caseless, is_question, sentences, terms

_DENIAL = caseless(r"\b(?:no|not|never|stopped|quit|ended|cancell?ed|any ?more)\b|n['’]t\b|[不没]")
_ENDING = caseless(
    r"\b(?:off|over|done with|(?:gave|given)(?: \w+)? up|dropped|left|sold|finished|replaced|rid of|died|passed away|"
    r"split up|broke up|closed|expired|outgrown|used to)\b"
)
_CORRECTION = caseless(r"\b(?:actually|instead|only|switched|changed|moved|rather|correction)\b|^no\b")
_REQUEST = caseless(
    r"(?:please )?(?:summari[sz]e|read|fetch|open|check|look|find|search|show|tell|explain|get|go|see|can|could)\b"
)
_NOT_SO = caseless(r"\b(?:not|no|never|failed|will|if|hope|when|once|should)\b|n['’]t\b")
_CLAUSE = re.compile(r"[,:;(]| with(?:out)? ")
_TELLS = caseless(r"\b(?:remember|note|know|mention|tell you) that\b")
_ASKS_FOR_A_CHANGE = caseless(
    r"\b(?:(?:can|could|would|will|shall|may) (?:you|we|i)|mind|possible to|how about|why not|please)"
    r"(?: (?:please|kindly|just|also|maybe|possibly|be able to|mind|we))* "
    r"(?:switch|chang|mov|updat|correct|fix|mak|set|put|swap|replac|reschedul|renam|shift|push|not|sav|stor|record|"
    r"add|remov|drop|keep|us|call me|remember (?:my|our|i|we))(?:e|ing|[tp]ing)?\b"
)
_ASIDE = re.compile(r"[,;:—，]|\s-\s")
_SUPPOSES = caseless(r"(?:if|suppose|say|imagine|assuming|when|in case)\b")
_SEEKS_CONFIRMATION = caseless(r"\b(?:right|correct|true|no|\w+n['’]t (?:i|it|we|he|she|they))\?$")
_PROHIBITION = caseless(r"\b(?:not|never|avoid|without)\b|n['’]t\b")


def denies(text: str) -> bool:
    return bool(_DENIAL.search(text))


def ends_something(text: str) -> bool:
    """True of "they've taken him off that" and "I gave it up", which need not name what has ended."""
    return denies(text) or corrects(text) or bool(_ENDING.search(text))


def without_leading_no(sentence: str) -> str:
    """In "No, I live in Porto" the first word denies what came before, not the sentence itself."""
    return re.sub(r"(?i)^no\b[,.]", "", sentence)


def corrects(sentence: str) -> bool:
    return bool(_CORRECTION.search(sentence))


def forbids(sentence: str) -> bool:
    return bool(_PROHIBITION.search(sentence))


def is_request(sentence: str) -> bool:
    return bool(_REQUEST.match(sentence))


def states_nothing(sentence: str, quote: str) -> bool:
    """True of a question, unless it asks for a change, tells ("Did you know that…?"), or opens with the quote."""
    if not sentence.endswith(("?", "？")) or _TELLS.search(sentence) or _ASKS_FOR_A_CHANGE.search(sentence):
        return False
    opening, *rest = _ASIDE.split(sentence, maxsplit=1)
    if not rest or is_question(opening) or _SUPPOSES.match(opening) or _SEEKS_CONFIRMATION.search(sentence):
        return True
    return set(terms(quote)).isdisjoint(terms(opening))


def reports(text: str, event: str) -> bool:
    """Whether the text says that the event has happened. "The backup ran" does, and "The backup never ran" does not."""
    wanted = set(terms(event))
    stated = [sentence for sentence in sentences(text[:4000]) if not is_question(sentence)]
    return bool(wanted) and any(
        wanted <= set(terms(clause)) and _NOT_SO.findall(clause) == _NOT_SO.findall(event)
        for sentence in stated
        for clause in [sentence, *_CLAUSE.split(sentence)]
    )
