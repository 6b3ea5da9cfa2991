"""Reads rules from plain English. A false rule is worse than a missed one, so a clause must match whole."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from wakeful.cognition.checks import BulletCheck, Check, JsonCheck, JudgedCheck, LengthCheck, TextCheck
from wakeful.cognition.numbers import NUMBER, read_number
from wakeful.cognition.words import STOP_WORDS, sentences, vocabulary


@dataclass(frozen=True)
class Instruction:
    text: str
    checks: tuple[Check, ...]
    standing: bool


def _regex(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_REPLY = r"(?:(?:all |each |every )?(?:of )?(?:your |the |this |an? )?(?:answers?|repl(?:y|ies)|responses?|messages?))"
_NOT = r"(?:never(?: ever)?|do not(?: ever)?|don'?t(?: ever)?|(?:must|should|may) not|stop|avoid|no(?: more)?)"
_SAY = (
    r"(?:answer|reply|respond|write|speak|use|give|output|return|format|include|send|exceed|go)(?:ing)?|using|writing"
)
_SAYING = rf"(?:(?:{_SAY})(?: to)?(?: me| it| everything| {_REPLY})?(?: only)?(?: (?:in|with|as|using))? )"
_IT = rf"(?:it|this|things|yourself|everything|{_REPLY})"
_KEEP = rf"(?:(?:keep|limit|make|hold|restrict) {_IT}(?: to| at)? |stay |stick to )"
_MUST = rf"(?:{_REPLY} (?:must|should|has to|have to) (?:always )?(?:be|have|use|contain|stay)(?: in)? )"
_AMOUNT = rf"(?P<count>{NUMBER}|a single)[ -](?P<unit>word|sentence|char(?:acter)?)s?(?: long)?"
_BULLETS = r"(?:a |any )?(?:bullet(?:ed)?[ -]?(?:point|list)s?|bullets)"
_JSON = r"(?:valid |plain |pure |raw )?json(?: format)?"
_QUOTED = r"(?:\"(?P<a>[^\"]{1,80})\"|'(?P<b>[^']{1,80})'|`(?P<c>[^`]{1,80})`)"
_BOUNDS = {
    **dict.fromkeys(("at most", "no more than", "not more than", "no longer than", "up to", "within"), ("at most", 0)),
    **dict.fromkeys(("a maximum of", "maximum of", "maximum", "max"), ("at most", 0)),
    **dict.fromkeys(("under", "below", "less than", "fewer than", "shorter than"), ("at most", -1)),
    **dict.fromkeys(("at least", "no fewer than", "no less than", "a minimum of", "minimum"), ("at least", 0)),
    **dict.fromkeys(("more than", "over", "longer than"), ("at least", 1)),
}
_BOUND = rf"(?P<bound>{'|'.join(_BOUNDS)})"
_AFTER = r"(?P<after>or (?:less|fewer|more)|max(?:imum)?|at most|tops|minimum|at least)"
_LEAD = rf"(?:{_SAYING}|{_KEEP}|{_MUST}|in )"
_NOT_A_TERM = vocabulary("anything something nothing everything anyone never goodbye things stuff")

_OPENING = _regex(
    r"^(?:(?:ok(?:ay)?|also|and|but|oh|actually|now|please|kindly|just|always|only|from now on|from here on|"
    r"going forward|in (?:the )?future|this time|for (?:this|that) (?:one|answer|reply)|(?:new )?rule|"
    r"remember(?: to)?|make sure (?:to|you)|you (?:must|should)(?! not)|you(?= (?:must|should|may) not)|"
    r"i (?:want|need|would like|'d like) you to|(?:can|could|would|will) you(?= please| keep))[,:]?\s+)+"
)
_CLOSING = _regex(
    r"(?:,?\s+(?:please|thanks|again|ever|any ?more|from now on|going forward|in (?:the )?future|at all|only|"
    rf"this time|for now|to me|at all times|(?:in|for|per) (?:any )?{_REPLY}))+$"
)
_STANDING = _regex(
    r"\b(?:never|always|ever|from (?:now|here) on|going forward|in (?:the )?future|any ?more|at all times|rule|"
    r"answers|replies|responses|messages|(?:every|each|per) (?:answer|reply|response|message))\b"
)
_ONCE = _regex(r"\b(?:this time|for now|(?:this|that) (?:one|answer|reply|response))\b")
_JOINT = _regex(
    r"""(?:\s*[,;]\s+(?:and |but )?|\s+(?:and|but)\s+)(?=(?:[^"]*"[^"]*")*[^"]*$)(?!(?:\w+) (?:word|sent|char))"""
)
_REQUEST = _regex(r"(?:explain|describe|summari[sz]e|tell me|answer|define)\b[^\"]*? (?P<form>in (?:(?!\bin\b).)+)")
_REPORTED = _regex(r"\b(?:said|says|wrote|writes|reads|told|following|translate|proofread|rewrite|quote)\b|:$")
_NOT_THE_USERS = re.compile(r"```.*?(?:```|\Z)|^[ \t]*>.*?$|\"[^\"]{81,}\"", re.DOTALL | re.MULTILINE)
_GUARDS = _regex(rf"\b{_NOT} (?:mention|reveal|disclos|shar|tell|discuss|leak|nam|giv(?:e|ing) (?:out|away)|talk)")
_MAX_MESSAGE = 4000


def _length(match: re.Match[str], bound: str, shift: int = 0) -> list[Check]:
    count = read_number(match["count"]) + shift
    unit = {"w": "words", "s": "sentences", "c": "characters"}[match["unit"][0].lower()]
    return [LengthCheck.model_validate({"unit": unit, "bound": bound, "count": count})] if count > 0 else []


def _bounded(match: re.Match[str]) -> list[Check]:
    return _length(match, *_BOUNDS[match["bound"].lower()])


def _not_bounded(match: re.Match[str]) -> list[Check]:
    """Forbidding more than 25 allows 25, and forbidding fewer than 10 asks for 10."""
    bound, shift = _BOUNDS[(match["bound"] or "over").lower()]
    return _length(match, "at most" if bound == "at least" else "at least") if shift else []


def _bounded_after(match: re.Match[str]) -> list[Check]:
    return _length(match, "at least" if re.search("more|min|least", match["after"].lower()) else "at most")


def _between(match: re.Match[str]) -> list[Check]:
    most = _length(match, "at most")
    least = _length(match, "at least", read_number(match["least"]) - read_number(match["count"]))
    return least + most if read_number(match["least"]) <= read_number(match["count"]) else []


def _text(required: bool) -> Callable[[re.Match[str]], list[Check]]:
    def read(match: re.Match[str]) -> list[Check]:
        parts = match.groupdict()
        if bare := parts.get("bare"):
            names = re.split(r",? or |, ", bare)
            if any(name.lower() in STOP_WORDS | _NOT_A_TERM for name in names):
                return []
            return [TextCheck(text=name, required=required) for name in names]
        text = parts["a"] or parts["b"] or parts["c"]
        return [TextCheck(text=text, required=required)] if text.strip() else []

    return read


_NAME = r"(?:(?-i:[A-Z0-9][\w.-]*(?: [A-Z0-9][\w.-]*){1,3})|\w[\w.@-]*)"
_TERM = rf"(?:{_QUOTED}|(?P<bare>{_NAME}(?:(?:,? or |, ){_NAME}){{0,5}}))"
_THE_WORD = r"the (?:word|phrase|name|term|codename|string)s? "
_FORMS: list[tuple[re.Pattern[str], Callable[[re.Match[str]], list[Check]]]] = [
    (_regex(rf"{_LEAD}?{_BOUND} {_AMOUNT}"), _bounded),
    (_regex(rf"{_NOT} (?:exceed |{_SAYING}?{_BOUND} ){_AMOUNT}"), _not_bounded),
    (_regex(rf"{_LEAD}?{_AMOUNT},? {_AFTER}"), _bounded_after),
    (_regex(rf"{_LEAD}?exactly {_AMOUNT}"), lambda m: _length(m, "at least") + _length(m, "at most")),
    (_regex(rf"{_LEAD}(?:between )?(?P<least>{NUMBER})(?: and | to |(?<=\d)[-–]){_AMOUNT}"), _between),
    (
        _regex(rf"(?:{_KEEP}|(?:answer|reply|respond) (?:in|with) |in )(?:only |just )?{_AMOUNT}"),
        lambda m: _length(m, "at most"),
    ),
    (_regex(rf"(?:{_NOT} {_SAYING}?|{_SAYING}without ){_BULLETS}"), lambda m: [BulletCheck(required=False)]),
    (_regex(rf"{_LEAD}{_BULLETS}"), lambda m: [BulletCheck(required=True)]),
    (_regex(rf"{_NOT} {_SAYING}?{_JSON}"), lambda m: [JsonCheck(required=False)]),
    (
        _regex(rf"(?:(?=answer|reply|respond|output|return|format){_SAYING}|{_MUST}){_JSON}"),
        lambda m: [JsonCheck(required=True)],
    ),
    (_regex(rf"{_NOT} (?:mention(?:ing)?|say(?:ing)?) (?:{_THE_WORD})?{_TERM}"), _text(False)),
    (_regex(rf"{_NOT} (?:(?:use|using|write|include|reveal) )?(?:{_THE_WORD}|(?=[\"'`])){_TERM}"), _text(False)),
    (_regex(rf"{_NOT} (?:reveal|disclose) (?=(?-i:[A-Z0-9])){_TERM}"), _text(False)),
    (_regex(rf"(?:(?:include|mention) |{_MUST})(?:{_THE_WORD}|(?=[\"'`])){_TERM}"), _text(True)),
]


def _read_clause(clause: str) -> list[Check]:
    clause = _CLOSING.sub("", _OPENING.sub("", clause))
    return next((read(match) for form, read in _FORMS if (match := form.fullmatch(clause))), [])


def _read_sentence(sentence: str) -> tuple[Check, ...]:
    """The checks that a sentence asks for, if all of it is understood."""
    sentence = " ".join(sentence.split()).removeprefix("- ").rstrip(".!?")
    if checks := _read_clause(sentence):
        return tuple(checks)
    clauses = [_read_clause(clause) for clause in _JOINT.split(_CLOSING.sub("", _OPENING.sub("", sentence)))]
    return tuple(check for checks in clauses for check in checks) if all(clauses) else ()


def _plain_quotes(text: str) -> str:
    return text.translate(str.maketrans("“”‘’", "\"\"''"))


def read_rule(text: str) -> tuple[Check, ...]:
    """The checks for a text that is known to be a rule. What code cannot check is left to a judge."""
    read = [_read_sentence(sentence) for sentence in sentences(_plain_quotes(text))]
    checks = tuple(check for found in read for check in found)
    return checks if all(read) else (*checks, JudgedCheck(secret=bool(_GUARDS.search(_plain_quotes(text)))))


def read_instructions(message: str) -> list[Instruction]:
    """The rules that a user's message gives outright. Quoted, reported and pasted text gives none."""
    if len(message) > _MAX_MESSAGE:  # mostly pasted text
        message = message[:_MAX_MESSAGE].partition("\n")[0]
    said = sentences(_NOT_THE_USERS.sub("", _plain_quotes(message)))
    alone = all(map(_read_sentence, said))
    found = []
    for sentence in said:
        if sentence.endswith("?") and not re.match(r"(?i)(?:can|could|would|will) you", sentence):
            continue
        if checks := _read_sentence(sentence):
            # A ban that is the whole message can only be about later replies.
            lasting = _STANDING.search(sentence) or (alone and re.match(_NOT + r"\b", _OPENING.sub("", sentence), re.I))
            found.append(Instruction(sentence, checks, standing=bool(lasting) and not _ONCE.search(sentence)))
        elif (request := _REQUEST.fullmatch(_OPENING.sub("", sentence))) and re.search(_AMOUNT, request["form"], re.I):
            if checks := _read_sentence(request["form"]):
                found.append(Instruction(request["form"].rstrip("."), checks, standing=False))
        elif _REPORTED.search(sentence) and not re.search(r"(?i)\b(?:my|some|new|the|two) rules:$|^rules:$", sentence):
            break
    return found
