"""Tells what a sentence does: agrees, denies, corrects, forbids, asks, or reports that something has happened."""

import re

from wakeful.cognition.language.words import caseless, is_question, sentences, terms, words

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
_KEPT = caseless(
    r"\b(?:updated|noted|saved|stored|recorded|changed|switched|corrected|remembered|made a note)\b|"
    r"\bI(?:'ll| will) (?:remember|keep)|\bI(?:'ve| have)? (?:now )?(?:moved|kept|added|set|put)\b|"
    r"^(?:done|all set|got it|will do)\b|\bis now\b|已(?:经)?(?:更新|记|保存|改)|记住了"
)
_NOT_KEPT = caseless(
    r"(?:\b(?:not|unable to|failed to|cannot)|n't)(?: \w+){0,3} "
    r"(?:sav|updat|stor|keep|kept|record|chang|switch|not(?:e|ed)\b|remember)|"
    r"\bcould(?: not|n't)|\bunable|n't able|\bfailed|\bapprov|没能|无法"
)
_PROHIBITION = caseless(r"\b(?:not|never|avoid|without)\b|n['’]t\b")
_YES = (
    r"y|yes|yeah|yep|yup|sure|approved?|i approve|confirm(?:ed)?|i confirm|go ahead|go for it|do it|do that|please do|"
    r"send it|proceed|of course|absolutely|ja|oui|si|是的?|好的?|可以|同意"
)
_BESIDE_YES = (
    r"ok|okay|please|thanks|thank you|fine|great|good|sounds good|that s (?:fine|right)|all right|alright|now|it|that|"
    r"(?:send|book|add|set|run|erase|delete|save|keep) it|bitte"
)
_BARE_YES = re.compile(rf"(?:(?:{_BESIDE_YES}) )*(?:{_YES})(?: (?:{_YES}|{_BESIDE_YES}))*|ok|okay")
_BARE_NO = re.compile(
    r"(?:n|no|nope|reject(?:ed)?|nein|non|不要?)(?: (?:no|thanks|thank you|don t|do not|do it|please))*"
)
_PLAIN = re.compile(r"[\w\s.,!'’，。！—-]{1,60}")


def is_bare_yes(message: str) -> bool:
    """True of "Yes, go ahead", and false of "Yes?" and of "yes, but send it to Bo"."""
    return bool(_PLAIN.fullmatch(message) and _BARE_YES.fullmatch(" ".join(words(message))))


def invites_an_answer(sentence: str) -> bool:
    """True of a question, and of "Say yes to hear more"."""
    return is_question(sentence.strip()) or bool(
        re.search(r"(?i)\b(?:say|reply|answer|type|send)\b.{0,200}\b(?:yes|ok|okay)\b", sentence)
    )


def is_bare_no(message: str) -> bool:
    return bool(_PLAIN.fullmatch(message) and _BARE_NO.fullmatch(" ".join(words(message))))


def is_yes(answer: str) -> bool:
    return answer.strip().lower() == "true" or is_bare_yes(answer)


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


def may_claim_keeping(start: str) -> bool:
    """As `claims_to_have_kept`, for the start of a reply. "The law was changed" in the middle of an essay is none."""
    return any(
        _KEPT.search(sentence) and (at == 0 or len(sentence.split()) <= 4 or re.search(r"\bI\b|\b[Yy]our\b", sentence))
        for at, sentence in enumerate(sentences(start.replace("’", "'")))
    )


def claims_to_have_kept(draft: str) -> bool:
    """Whether a reply says that something was stored or changed, and admits no failure."""
    draft = draft.replace("’", "'")
    stated = [sentence for sentence in sentences(draft) if not is_question(sentence)]
    return any(map(_KEPT.search, stated)) and not any(map(_NOT_KEPT.search, stated))


def reports(text: str, event: str) -> bool:
    """Whether the text says that the event has happened. "The backup ran" does, and "The backup never ran" does not."""
    wanted = set(terms(event))
    stated = [sentence for sentence in sentences(text[:4000]) if not is_question(sentence)]
    return bool(wanted) and any(
        wanted <= set(terms(clause)) and _NOT_SO.findall(clause) == _NOT_SO.findall(event)
        for sentence in stated
        for clause in [sentence, *_CLAUSE.split(sentence)]
    )
