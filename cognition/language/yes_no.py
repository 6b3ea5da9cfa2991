"""Recognises a message that says only yes or no, such as the answer to a request for approval."""

import re

from wakeful.cognition.language.words import is_question, words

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
