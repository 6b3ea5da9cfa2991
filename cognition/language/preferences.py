"""Finds standing statements: the sentences in which a user says what they like, avoid, need or are."""

import re
from functools import lru_cache

from wakeful.cognition.language.words import CODE_OR_QUOTE, caseless, is_question, sentences

MAX_CHARACTERS = 400
MAX_SENTENCES = 60
"""A longer text is a document or a paste, in which "I" need not be the user."""

_FIRST_PERSON = caseless(r"\b(?:i|we|my|our|me|us)\b|我")
_I = r"\b(?:i|we)(?:'m|'re|'ve|'d| am| are| have)?(?: \w+ly| also| just| now| still| do| much)*"
_FIRM = caseless(
    # likes and dislikes that exclude something
    r"\b(?:prefer\w*|rather|dislikes?|hates?|detest|loathe|despise|avers(?:e|ion)|avoid\w*|refuses?|insist|opposed?|"
    r"boycott\w*|can(?:'t|not) (?:stand|bear|abide|tolerate|afford)|steer clear|stay away|"
    r"not (?:\w+ )?(?:a fan|keen|fond|interested|into|comfortable|willing)|uncomfortable|"
    r"(?:no|little|zero) (?:interest|desire|patience)|(?:un|dis)interested|(?:afraid|scared|terrified|fear) of)\b|"
    # health and diet
    r"\b(?:allerg\w+|intoleran\w+|sensitiv\w+ to|vegetarian|vegan|pescatarian|kosher|halal|teetotal|diet\w*|diabet\w+|"
    r"co?eliac|asthma\w*|pregnant|wheelchair|disabilit\w+|\w*phobi\w+|\w+-free|\w*sick(?:ness)?|budget)\b|"
    # habits, needs and limits
    rf"{_I} (?:always|never|only|exclusively|strictly|usually|no longer|must|require|prioriti[sz]e|value|stick to|"
    r"need(?! (?:to|it|this|that|them|you|some|help|an?)\b)|won't|will not|can't|cannot|don't|do not|not)\b"
    r"(?! (?:know|think|remember|understand|believe|wait|sure|thought))|"
    rf"{_I} find \w+|\b(?:important|matters?|essential) (?:to|for) (?:me|us)\b|"
    # changes, which overturn the statements above
    rf"{_I} (?:moved|quit|stopped|gave up|given up|switched|live in)\b|\bany ?more\b|\b(?:eat|drink) .*\bagain\b|"
    r"不吃|不喝|不喜欢|讨厌|过敏|吃素|从不|更喜欢"
)
_MILD = caseless(
    rf"{_I} (?:like|love|enjoy|adore|want|believe|tend to|try to|follow|use|own|work|learn|struggle|get|feel)\b"
    r"(?! (?:it|that|this|you|your|how|the way)\b)|"
    r"\b(?:i'm|i am|we're|we are|i have|we have) (?:an? |\w+ly |very |not |on a |interested|passionate|committed)|"
    r"\bfavou?rite\b|喜欢"
)
_IN_PASSING = caseless(
    r"^(?:if|suppose|imagine)\b|\b(?:today|tonight|tomorrow|right now|this (?:morning|afternoon|time))\b"
)
_OTHERS_WORDS = re.compile(CODE_OR_QUOTE)
_ASIDE = re.compile(r"[,;:—]|\s-\s")


def standing_statements(text: str) -> list[str]:
    said = sentences(_OTHERS_WORDS.sub("", text[: MAX_SENTENCES * MAX_CHARACTERS]))
    stated = (_stated(sentence) for sentence in said if len(said) <= MAX_SENTENCES)
    return list(dict.fromkeys(sentence for sentence in stated if _is_standing(sentence)))


@lru_cache(maxsize=10_000)
def is_firm(statement: str) -> bool:
    """True of a constraint such as "I never fly", and false of a mere liking such as "I enjoy hiking"."""
    return bool(_FIRM.search(statement.replace("’", "'")))


def _stated(sentence: str) -> str:
    """Of "I'm vegan, so where should we eat?", the part before the question."""
    if not is_question(sentence):
        return sentence
    opening, *rest = _ASIDE.split(sentence, maxsplit=1)
    return opening if rest and not is_question(opening) else ""


def _is_standing(sentence: str) -> bool:
    if len(sentence) > MAX_CHARACTERS or not _FIRST_PERSON.search(sentence) or _IN_PASSING.search(sentence):
        return False
    return is_firm(sentence) or bool(_MILD.search(sentence.replace("’", "'")))
