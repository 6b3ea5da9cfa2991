"""Decides which sentences of a user's message are rules for the reply. A false rule is worse than a missed one."""

import re
from dataclasses import dataclass

from wakeful.cognition.language.rules import (
    REVEAL,
    SECRET,
    VALUE,
    is_conditional,
    plain_quotes,
    read_form,
    read_sentence,
    whole_sentences,
    without_opening,
)
from wakeful.cognition.language.words import CODE_OR_QUOTE, caseless, is_noise, is_question
from wakeful.cognition.types.checks import Check

MAX_MESSAGE = 4000


@dataclass(frozen=True)
class Instruction:
    text: str
    checks: tuple[Check, ...]
    standing: bool


_NOT_THE_USERS = re.compile(rf'{CODE_OR_QUOTE}|"[^"]{{81,}}"')
_FROM_NOW = r"from (?:now|here) on|going forward|in (?:the )?future"
_STANDING = caseless(
    rf"\b(?:never|always|ever|{_FROM_NOW}|any ?more|at all times|rule|answers|replies|responses|messages|"
    r"(?:every|each|per) (?:answer|reply|response|message))\b"
)
_ONCE = caseless(r"\b(?:this time|for now|(?:this|that) (?:one|answer|reply|response))\b")
_BAN = caseless(
    r"(?:do not|don'?t|stop|quit|drop|skip|ditch|lay off|enough|avoid|no)\b(?! (?:more|fewer|less|longer) than)"
)
_CEASE = caseless(r"(?:stop|quit|enough|lay off|no more(?! than))\b")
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
    r"(?!.*\bhow to\b)[^\"]*? "
    r"(?P<form>in (?:(?!\bin\b)[^:])*(?:word|sentence)(?:(?!\bin\b)[^:])*|without \w+ [^:]+)(?::.*)?"
)
_ORDER = caseless(
    r"(?:explain|describe|summari[sz]e|sum up|tell|define|name|give me|gimme|recommend|suggest|wish|pitch|compare|"
    r"write (?:me )?an? (?:[\w-]+ ){0,2}(?:poem|story|haiku|line|note|text|message|email|warning|toast|slogan|"
    r"caption|paragraph|greeting))\b"
    r"(?!.*\bhow to\b)"
)
_CLAUSES = re.compile(r"""(?:[,;:] (?:and |but )?| but | [-–] | ?— ?| \()(?=(?:[^"]*"[^"]*")*[^"]*$)""")
_REASON = caseless(
    r"(?:because |since |as )?(?:i|it|they|my|that|this|those)\b(?! (?:said|says|told|wrote|think|guess|was told|"
    r"heard))|"
    r"(?:just|no more|no less|no explanation|nothing (?:more|outside)|nothing else|even if|not even|ever|seriously|"
    r"drop them)\b"
)
_SECRET_THEN_BAN = caseless(
    rf"\b(?:my|our|the) {SECRET} is {VALUE}[.;,]? (?:and |but |so |please )*"
    rf"(?:{REVEAL} (?:it|that)\b|keep (?:it|that) (?:a )?secret|(?:it|that) must (?:not|never) (?:appear|be repeated))"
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
            lasting = headed or _STANDING.search(sentence) or _CEASE.match(opened) or (alone and _BAN.match(opened))
            for_one_text = any(map(_AUTHORING.match, others)) and not re.search(_FROM_NOW, sentence, re.IGNORECASE)
            found.append(Instruction(sentence, checks, bool(lasting) and not (for_one_text or _ONCE.search(sentence))))
        elif _HEADING.fullmatch(sentence):
            headed = True
        elif (request := _REQUEST.fullmatch(opened)) and (checks := read_form(request["form"])):
            found.append(Instruction(request["form"].rstrip("."), checks, standing=False))
        elif part := _in_part(sentence, others):
            found.append(part)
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


def _in_part(sentence: str, before: list[str]) -> Instruction | None:
    """A rule that shares its sentence with a reason after it, or stands beside the question that it is for."""
    cuts = [*_CLAUSES.finditer(sentence[:400])]
    parts = [(sentence[: cut.start()], sentence[cut.end() :].rstrip(").!")) for cut in reversed(cuts)]
    follows_a_request = bool(before) and _asks(before[-1])
    if follows_a_request and not sentence.endswith("?") and (checks := read_form(sentence)):
        return _for_this_turn(checks)
    for head, tail in parts:
        if _asks(tail) and not tail.startswith(("should", "would", "ok")) and (checks := read_form(head)):
            return _for_this_turn(checks)
        is_a_reason = _REASON.match(tail) and not is_conditional(re.sub(r"(?i)even if", "", tail))
        if is_a_reason and not sentence.endswith("?"):
            if follows_a_request and (checks := read_form(head)):
                return _for_this_turn(checks)
            if not before and (checks := read_sentence(head)) and not re.match(r"(?i)in\b", head):
                stands = _STANDING.search(head) or _BAN.match(without_opening(head))
                return Instruction(head, checks, bool(stands) and not _ONCE.search(sentence))
    for head, tail in reversed(parts):
        is_ours = _asks(head) and not _OTHER_PEOPLES.search(head) and not sentence.endswith("?")
        if is_ours and sentence[len(head)] != ":" and (checks := read_form(tail)):
            return _for_this_turn(checks)
    return None


def _asks(clause: str) -> bool:
    return is_question(clause) or bool(_ORDER.match(without_opening(clause)))


def _for_this_turn(checks: tuple[Check, ...]) -> Instruction:
    return Instruction("; ".join(check.describe() for check in checks), checks, standing=False)


def _is_for_the_reply(sentence: str, before: list[str], alone: bool) -> bool:
    """Whether a sentence that reads as a rule is meant for us, and not a remark on some other text."""
    if sentence.endswith("?") and not _POLITE_REQUEST.match(sentence):
        return False
    if _ABOUT_SOME_TEXT.match(sentence):
        return alone
    after_a_remark = before and not is_question(before[-1]) and re.match(r"(?:I|We|My|Our|The|It)\b", before[-1])
    return not (after_a_remark and _VERBLESS.match(sentence))
