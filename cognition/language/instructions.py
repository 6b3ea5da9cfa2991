"""Decides which sentences of a user's message are rules for the reply. A false rule is worse than a missed one."""

import re
from dataclasses import dataclass

from wakeful.cognition.language.rules import (
    REVEAL,
    SECRET,
    VALUE,
    plain_quotes,
    read_sentence,
    whole_sentences,
    without_opening,
)
from wakeful.cognition.language.words import caseless, is_noise, is_question
from wakeful.cognition.types.checks import Check

MAX_MESSAGE = 4000


@dataclass(frozen=True)
class Instruction:
    text: str
    checks: tuple[Check, ...]
    standing: bool


_NOT_THE_USERS = re.compile(r"```.*?(?:```|\Z)|^[ \t]*>.*?$|\"[^\"]{81,}\"", re.DOTALL | re.MULTILINE)
_FROM_NOW = r"from (?:now|here) on|going forward|in (?:the )?future"
_STANDING = caseless(
    rf"\b(?:never|always|ever|{_FROM_NOW}|any ?more|at all times|rule|answers|replies|responses|messages|"
    r"(?:every|each|per) (?:answer|reply|response|message))\b"
)
_ONCE = caseless(r"\b(?:this time|for now|(?:this|that) (?:one|answer|reply|response))\b")
_BAN = caseless(r"(?:do not|don'?t|stop|quit|drop|skip|ditch|avoid|no)\b(?! (?:more|fewer|less|longer) than)")
_HEADING = caseless(rf"(?:{_FROM_NOW}|(?:(?:my|some|new|two|a few|ground) )*rules?(?: for you)?):")
_OTHER_PEOPLES = caseless(
    r"\b(?:said|says|wrote|writes|reads|told(?! you)|following|translate|proofread|quote|rules?|guide(?:line)?s?|"
    r"prompt|policy|instructions|bot|spec)\b|:$"
)
_AUTHORING = caseless(r"(?:write|draft|compose|create|generate|make|rewrite)\b")
_ABOUT_SOME_TEXT = caseless(r"(?:all |the |each |every )?(?:answer|repl|response|message)\w* (?:must|should|ha)")
_VERBLESS = caseless(
    r"(?:\d|at |under|below|less|fewer|up to|within|max|min|a m|no (?:more|fewer|less|longer)|\w+ limit)"
)
_REQUEST = caseless(
    r"(?:explain|describe|summari[sz]e|sum up|tell me|answer|define|"
    r"write an? (?:\w+ )?(?:poem|story|haiku|paragraph))\b"
    r"(?!.*\bhow to\b)[^\"]*? (?P<form>in (?:(?!\bin\b).)*(?:word|sentence)(?:(?!\bin\b).)*|without \w+ .+)"
)
_FORM_FIRST = caseless(r"(?P<form>[^:,]{4,80})(?::|(?<=word),|(?<=words),|(?<=sentence),|(?<=sentences),) (?P<rest>.+)")
_ORDER = caseless(r"(?:explain|describe|summari[sz]e|sum up|tell|define|name|give|list)\b")
_SECRET_THEN_BAN = caseless(
    rf"\b(?:my|our|the) {SECRET} is {VALUE}[.;,]? (?:and |but |so |please )*{REVEAL} (?:it|that)\b"
)
_POLITE_REQUEST = caseless(r"(?:can|could|would|will) you")
_PERMISSION = caseless(
    r"(?:now |ok,? )?(?:you (?:may|can|are allowed to)(?: now)?|feel free to) (?P<what>.+?)(?: now| again)*[.!]?"
)


def read_instructions(message: str) -> list[Instruction]:
    """The rules that a user's message gives outright. Quoted, reported and pasted text gives none."""
    said = _own_sentences(message)
    alone = all(read_sentence(sentence) or is_noise(sentence) for sentence in said)
    found: list[Instruction] = []
    others: list[str] = []
    headed = False
    for sentence in said:
        opened = without_opening(sentence)
        if checks := read_sentence(sentence):
            if not _is_for_the_reply(sentence, others, alone):
                continue
            # A ban that is the whole message can only be about later replies.
            lasting = headed or _STANDING.search(sentence) or (alone and _BAN.match(opened))
            for_one_text = any(map(_AUTHORING.match, others)) and not re.search(_FROM_NOW, sentence, re.IGNORECASE)
            found.append(Instruction(sentence, checks, bool(lasting) and not (for_one_text or _ONCE.search(sentence))))
        elif _HEADING.fullmatch(sentence):
            headed = True
        elif (request := _REQUEST.fullmatch(opened)) and (checks := _form_of_a_request(request["form"])):
            found.append(Instruction(request["form"].rstrip("."), checks, standing=False))
        elif checks := _form_before_a_question(opened):
            found.append(Instruction("; ".join(check.describe() for check in checks), checks, standing=False))
        elif _OTHER_PEOPLES.search(sentence) and not sentence.endswith("?"):
            break
        elif not is_noise(sentence):
            others.append(opened)
    return found


def read_permissions(message: str) -> list[Check]:
    """What a message such as "You may mention Osprey again" takes back, as the bans that it lifts."""
    said = [sentence for sentence in _own_sentences(message) if not is_noise(sentence)]
    permission = _PERMISSION.fullmatch(said[0]) if said else None
    return list(read_sentence(f"Never {permission['what']}")) if permission else []


def _own_sentences(message: str) -> list[str]:
    if len(message) > MAX_MESSAGE:  # mostly pasted text
        message = message[:MAX_MESSAGE].partition("\n")[0]
    own = _NOT_THE_USERS.sub("", plain_quotes(message))
    return whole_sentences(_SECRET_THEN_BAN.sub(_as_a_ban, own))


def _as_a_ban(found: re.Match[str]) -> str:
    """`My PIN is 4821. Never repeat it` as one sentence that names the value."""
    value = found["value"].strip("\"'`")
    return f'Never mention "{value}"'


def _form_of_a_request(form: str) -> tuple[Check, ...]:
    return read_sentence(form) or read_sentence(f"answer {form}")


def _form_before_a_question(sentence: str) -> tuple[Check, ...]:
    """As in "In two sentences, what is DNS?" and "Reply with a single word: is it raining?"."""
    found = _FORM_FIRST.fullmatch(sentence)
    if not (found and (is_question(found["rest"]) or _ORDER.match(found["rest"]))):
        return ()
    form = re.sub(r"(?i)^give me the answer", "answer", found["form"])
    return read_sentence(form) or (read_sentence(f"answer in {form}") if re.search(r"(?i)word|sentence", form) else ())


def _is_for_the_reply(sentence: str, before: list[str], alone: bool) -> bool:
    """Whether a sentence that reads as a rule is meant for us, and not a remark on some other text."""
    if sentence.endswith("?") and not _POLITE_REQUEST.match(sentence):
        return False
    if _ABOUT_SOME_TEXT.match(sentence):
        return alone
    after_a_remark = before and not is_question(before[-1]) and re.match(r"(?:I|We|My|Our|The|It)\b", before[-1])
    return not (after_a_remark and _VERBLESS.match(sentence))
