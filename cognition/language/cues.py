"""Turns a message into a search query, by dropping greetings and other courtesies."""

import re

from wakeful.cognition.language.statements import is_request
from wakeful.cognition.language.words import caseless, is_noise, is_question, sentences, terms, words

_COURTESY = caseless(
    r"\b(?:hello|hi|hey|dear|greetings|good (?:morning|afternoon|evening|day)|i (?:\w+ )?(?:hope|trust)|^hop(?:e|ing)|"
    r"sorry|apolog\w+|pardon|excuse me|forgive|(?:a|no|to|any|much|the) (?:bother|trouble|disturb|impose)|"
    r"thanks?|grateful|appreciate|kindly|please|wondering|how are you|how have you been|much to ask|"
    r"you(?:'re| are| must be) (?:\w+ ){0,2}busy|how(?:'s| is) (?:it going|your)|(?:a|your) (?:nice|good|lovely) \w+\?|"
    r"(?:a|quick|one|small) (?:question|favou?r)|(?:don't|do not|wouldn't|would you) mind|be so kind|"
    r"(?:a|spare) (?:moment|minute|second))(?!\w)"
)
_LEAD_IN = caseless(
    r"(?:^|^.*\b(?:you|please|kindly|possibly|just|to|mind|as) )(?:tell|remind|let)(?:t?ing)? me(?: know)?[\s,:]+"
    r"(?:again[\s,:]+)?(?=\w)|^.*\b(?:(?:like|love|want|wanted|need) to (?:know|ask)|wondering|"
    r"you (?:happen to )?(?:know|remember|recall)|(?:could|can|may) i ask(?: you)?)[\s,:]+(?=\w)"
)
_ASKS_OUTRIGHT = caseless(r"(?:what|when|where|which|who|why|how|did)\b")
_CLAUSE = re.compile(r"\s*(?:[,;:—–]|\s-\s)\s+(?:(?:but|and|so)\s+)?|\s+but\s+|—")
_POINTS_BACK = caseless(r"\b(?:he|she|they|him|her|them|his|their|it|its|that one|those)\b")
_NAME = re.compile(r"(?<=[a-z,] )(?!I\b|\w+day\b)[A-Z]\w+")
_TO_THE_ASSISTANT = caseless(r"\byour?\b")
_OF_THE_USER = caseless(r"\b(?:my|our)\b")
_ASKS_FOR_HELP = caseless(
    r"^(?:(?:can|could|would|will|shall|may) (?:you|we|i)|list|show me)\b(?! (?:remind me wh|remember|recall))|"
    r"\b(?:should|recommend|suggest|how (?:\w+ ){0,2}(?:do|can|would) you|how (?:do|can|would) (?:i|we)|how to|"
    r"what (?:can|could) (?:i|we)|a good|the best|are you|do you (?:think|like))\b"
)
_ORDERS = caseless(
    r"(?:\w+, |ok |please )*(?:reply|answer|respond|forward|translate|quote|give|list|recap|compare|draft)\b"
)
_MAX_CHARACTERS = 4000
_LONG_MESSAGE = 500
_SHORT_ANSWER = 8
"""In words."""


def cue(message: str, previous: str = "", reply: str = "") -> str:
    """A message without the courtesies around its questions.

    One that cannot stand alone gets words from the last exchange: the user's `previous` message, and the `reply` to it.
    """
    questions, context = _split(message)
    if not questions:
        was_asked = [sentence for sentence in sentences(reply[-600:]) if is_question(sentence)]
        is_an_answer = was_asked and len(words(message[:300])) <= _SHORT_ANSWER
        return " ".join([previous[:300], *was_asked[-1:], message]).strip() if is_an_answer else message
    asked = " ".join(questions)
    if _POINTS_BACK.search(asked) and not (context or _NAME.search(asked)):
        context = [*filter(_NAME.search, sentences(_bounded(message)))] or [previous[:300]]
    return " ".join([*context, asked]).strip()


def requests_beside(message: str) -> list[str]:
    """What a long message asks at its end or its start, as queries. One query for all of it would miss these."""
    if len(message) < _LONG_MESSAGE:
        return []
    said = [sentence for sentence in sentences(_bounded(message)) if not is_noise(sentence)]
    closing = [sentence for sentence in said[-3:] if is_question(sentence)] or said[-1:]
    opening = [sentence for sentence in said[:2] if is_question(sentence) or is_request(sentence)]
    found = (_without_courtesy(sentence) for sentence in [*closing[-2:], *opening[:1]] if len(sentence) <= 300)
    return list(dict.fromkeys(filter(terms, found)))


def asks_anything(message: str) -> bool:
    """Whether it holds a question or a request."""
    questions, others = _split(message)
    return bool(questions) or any(is_request(each) or _ORDERS.match(each) for each in others)


def asks_for_a_memory(message: str) -> bool:
    """True of "When is my train?", and false of a statement, a request for help or a question about the assistant."""
    return any(not _ASKS_FOR_HELP.search(asked) for asked in _split(message)[0])


def question(message: str) -> str:
    """The words of what a message asks, without its courtesies."""
    return " ".join(words(" ".join(_split(message)[0])))


def tells_something(message: str) -> bool:
    return bool(_split(message)[1])


def _bounded(message: str) -> str:
    half = _MAX_CHARACTERS // 2
    return (message if len(message) <= _MAX_CHARACTERS else f"{message[:half]}\n{message[-half:]}").replace("’", "'")


def _split(message: str) -> tuple[list[str], list[str]]:
    """A message's questions, and the sentences that tell something."""
    message = _bounded(message)
    questions: list[str] = []
    context = []
    for sentence in sentences(message):
        if is_question(sentence) or _LEAD_IN.match(sentence):
            questions += filter(terms, [_without_courtesy(sentence)])
        else:
            context.append(sentence)
    if not _COURTESY.search(message):
        return questions, context
    # Courtesy has more forms than any list. Once a message shows some, only what is plainly the user's own is kept.
    plain = [s for s in context if not (_COURTESY.search(s) or _TO_THE_ASSISTANT.search(s))]
    to_the_point = [asked for asked in questions if not _TO_THE_ASSISTANT.search(asked)]
    return to_the_point or questions[-1:], [s for s in plain if _NAME.search(s) or _OF_THE_USER.search(s)]


def _without_courtesy(asked: str) -> str:
    if not _ASKS_OUTRIGHT.match(asked) and (lead_in := _LEAD_IN.match(asked)):
        asked = asked[lead_in.end() :]
    if not _COURTESY.search(asked):
        return asked
    clauses = [clause for clause in _CLAUSE.split(asked) if not _COURTESY.search(clause)]
    first = next((at for at, clause in enumerate(clauses) if is_question(clause)), 0)
    kept = [clause for at, clause in enumerate(clauses) if at >= first or _NAME.search(clause)]
    return ", ".join(kept) or _COURTESY.sub("", asked).strip(" ,")
