"""Finds the part of a message that memory should be searched for."""

import re

from wakeful.cognition.words import is_question, sentences, terms, words

_COURTESY = re.compile(
    r"\b(?:hello|hi|hey|dear|greetings|good (?:morning|afternoon|evening|day)|hop(?:e|ing)|sorry|apolog\w+|pardon|"
    r"excuse me|forgive|bother\w*|troubl\w+|disturb\w*|thanks?|grateful|appreciate|kindly|please|wondering|"
    r"how are you|how have you been|how(?:'s| is) (?:it going|your day)|(?:a|quick|one|small) (?:question|favou?r)|"
    r"(?:don't|do not|wouldn't|would you) mind|be so kind|(?:a|spare) (?:moment|minute|second))\b",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"^.*\b(?:tell(?:ing)? me|remind(?:ing)? me|let(?:ting)? me know|(?:like|love|want|wanted|need) to know|"
    r"wondering|do you (?:know|remember|recall)|(?:could|can|may) i ask(?: you)?)[\s,:]+(?:again[\s,:]+)?(?=\w)",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"\s*(?:[,;:—–]|\s-\s)\s+(?:(?:but|and|so)\s+)?|\s+but\s+|—")
_POINTS_BACK = re.compile(r"\b(?:he|she|they|him|her|them|his|their|it|its|that one|those|there)\b", re.IGNORECASE)
_NAME = re.compile(r"(?<=[a-z,] )(?!I\b|\w+day\b)[A-Z]\w+")
_MAX_CHARACTERS = 4000


def cue(message: str, previous: str = "") -> str:
    """The questions in a message, without the courtesies around them, or else what it states.

    Other sentences are kept when they name someone or something, or when the question cannot stand without them.
    `previous`, the user's message before this one, stands in for them in a bare follow-up.
    """
    questions, context = _split(message)
    if not questions:
        return message
    asked = " ".join(questions)
    if _POINTS_BACK.search(asked) and not _NAME.search(asked):
        return " ".join([*(context or [previous[:300]]), asked]).strip()
    return " ".join([*filter(_NAME.search, context), asked])


def question(message: str) -> str:
    """The words of what a message asks, without its courtesies."""
    return " ".join(words(" ".join(_split(message)[0])))


def tells_something(message: str) -> bool:
    return bool(_split(message)[1])


def _split(message: str) -> tuple[list[str], list[str]]:
    """A message's questions and its other sentences."""
    if len(message) > _MAX_CHARACTERS:
        message = f"{message[: _MAX_CHARACTERS // 2]}\n{message[-_MAX_CHARACTERS // 2 :]}"
    questions: list[str] = []
    context = []
    for sentence in sentences(message):
        if is_question(sentence) or _LEAD_IN.match(sentence):
            questions += filter(terms, [_without_courtesy(sentence)])
        elif not _COURTESY.search(sentence) or _NAME.search(sentence):
            context.append(sentence)
    return questions, context


def _without_courtesy(question: str) -> str:
    if (lead_in := _LEAD_IN.match(question)) and not _NAME.search(lead_in[0]):
        question = question[lead_in.end() :]
    if not _COURTESY.search(question):
        return question
    clauses = _CLAUSE.split(question)
    asking = [at for at, clause in enumerate(clauses) if not _COURTESY.search(clause) and is_question(clause)]
    if asking:
        clauses = [c for at, c in enumerate(clauses) if (at >= asking[0] or _NAME.search(c))]
    kept = [c for c in clauses if not _COURTESY.search(c) or _NAME.search(c)]
    # With nothing else left, the courteous word is the subject: "What is troubling my dog?"
    return ", ".join(kept) or (question if len(terms(_COURTESY.sub("", question))) > 0 else "")
