"""Parses an English rule, such as "Never use bullet points", into checks. A clause counts only if all of it matches."""

import re
from collections.abc import Callable

from wakeful.cognition.language.numbers import NUMBER, read_number
from wakeful.cognition.language.styles import STYLES, read_styles
from wakeful.cognition.language.words import STOP_WORDS, caseless, sentences, vocabulary
from wakeful.cognition.types.checks import BulletCheck, Check, JsonCheck, JudgedCheck, LengthCheck, TextCheck
from wakeful.cognition.types.style import StyleCheck

_REPLY = r"(?:(?:all |each |every )?(?:of )?(?:your |the |this |an? )?(?:answers?|repl(?:y|ies)|responses?|messages?))"
_NOT = (
    r"(?:never(?: ever)?|do not(?: ever)?|don'?t(?: ever)?|(?:must|should|may) not|(?:you )?(?:can'?t|"
    r"cannot)(?= use)|stop|quit|avoid|not|no(?: more)?|"
    r"i(?:'d| would) (?:rather|prefer) you (?:didn'?t|did not|not|never)|i (?:never|(?:do not|"
    r"don'?t)(?: ever)?) want you to)"
)
_SAY = (
    r"(?:answer|reply|respond|write|speak|talk|type|use|give|output|return|format|include|send|exceed|go)(?:ing)?|"
    r"using|writing|giving"
)
_SAYING = rf"(?:(?:{_SAY})(?: to)?(?: me)?(?: it| everything| {_REPLY})?(?: only)?(?: (?:in|with|as|using))? )"
_IT = rf"(?:it|this|things|yourself|everything|{_REPLY})"
_KEEP = (
    rf"(?:(?:keep|limit|make|hold|restrict) {_IT}(?: to| at| short,?| brief,?| short and| brief and)? |"
    r"stay |stick to |aim for )"
)
_MUST = (
    rf"(?:{_REPLY} (?:from now on )?(?:must|should|has to|have to|needs? to) "
    r"(?:always )?(?:be|have|use|contain|stay)(?: in)? )"
)
_AMOUNT = (
    rf"(?P<count>{NUMBER}|a single|(?<=in )a(?= word| sentence))[ -](?P<unit>word|sentence|char(?:acter)?)s?(?: long)?"
)
_BULLETS = r"(?:a |any )?(?:bullet(?:ed)?[ -]?(?:point|list)s?|bullets)(?: or (?:numbered )?lists)?"
_JSON = r"(?:valid |plain |pure |raw )?json(?: format)?"
_QUOTED = r"\"[^\"]{1,80}\"|'[^']{1,80}'|`[^`]{1,80}`"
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
_NOT_A_TERM = vocabulary(
    "anything something nothing everything anyone never goodbye things stuff much less die names details"
)

_OPENING = caseless(
    r"^(?:(?:ok(?:ay)?|also|and|but|oh|actually|now|please|kindly|just|always|only|pls|plz|so|hey|from now on|"
    r"from here on(?: out| in)?|for the rest of (?:this|the|our) (?:chat|conversation)|"
    r"going forward|in (?:the )?future|this time|for (?:this|that) (?:one|answer|reply)|(?:new )?rule|"
    r"remember(?: to)?|make sure (?:to|you)|you (?:must|should)(?! not)|you(?= (?:must|should|may) not)|"
    r"i (?:want|need|would like|'d like) you to|"
    r"(?:can|could|would|will) you(?= please| keep| not| answer| reply| respond| stop| avoid| drop| skip| quit|"
    r" lay| cut| leave| use| write| ditch))"
    r"[,:]?\s+)+"
)
_CLOSING = caseless(
    r"(?:,?\s+(?:please|pls|plz|thanks|thx|from here on(?: out| in)?|and nothing else|already|of any kind|completely|"
    r"in one go|on everything|for this (?:chat|conversation)|until I say otherwise|altogether|entirely|"
    r"(?:in|from) (?:anything|everything|what) you (?:write|say|send)(?: for me| to me)?|with me|here|in this one|"
    r"when you (?:write|talk|reply|answer)|back|"
    r"ok|okay|mate|seriously|to anyone|to anybody|again|ever|any ?more|"
    r"from now on|going forward|in (?:the )?future|at all|only|"
    rf"this time|for now|to me|at all times|(?:in|for|per|to|from) (?:any )?{_REPLY}))+$"
)
_JOINT = caseless(
    r"""(?:\s*[,;]\s+(?:and |but )?|\s+(?:and|but)\s+)(?=(?:[^"]*"[^"]*")*[^"]*$)(?!(?:\w+) (?:word|sent|char))"""
)
_CONDITION = caseless(r"\b(?:if|when|whenever|unless|except|but|for|about|during|while|until|otherwise)\b")
_GUARDS = caseless(rf"\b{_NOT} (?:mention|reveal|disclos|shar|tell|discuss|leak|nam|giv(?:e|ing) (?:out|away)|talk)")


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
        checks: list[Check] = []
        for term in re.findall(
            rf"(?:^|,? or |,? and |, )({_ONE_TERM})(?=$|,| or | and )", match["terms"], re.IGNORECASE
        ):
            if term.lower() in STOP_WORDS | _NOT_A_TERM or not (text := term.strip("\"'`").strip(" .,!")):
                return []
            checks.append(TextCheck(text=re.sub(r"^(?:project|code) ", "", text), required=required))
        return checks

    return read


_CAPITALISED = r"(?-i:[A-Z0-9])[\w.&+'-]*"
_ONE_TERM = rf"{_QUOTED}|\d{{1,3}}(?:,\d{{3}})+|(?:project |code )?{_CAPITALISED}(?: {_CAPITALISED}){{0,3}}|\w[\w.@-]*"
# A list needs its "or": in "Don't say sorry, friend" the last word is no term.
_TERM = (
    rf"(?P<terms>(?:{_ONE_TERM})(?:(?:, (?:{_ONE_TERM})){{0,5}},? (?:or|and(?= (?-i:[A-Z0-9\"']))) (?:{_ONE_TERM}))?)"
)
_THE_WORD = r"the (?:word|phrase|name|term|codename|string|number)s? |the (?=code )"
_DROP = r"(?:drop|skip|ditch|lose|omit|cut(?: out)?|leave out|lay off|(?:stop|enough|cut it out) with)"
_PUTTING = rf"(?:{_SAYING}|(?:put|putting|add|adding) )"
_NOT_SEE = r"i (?:never|(?:do not|don'?t)(?: ever)?) want (?:to (?:see|hear|read) )?"
_WRITING = r"(?=answer|reply|respond|write|use|speak|talk|type|output|return|format)" + _SAYING
_KEY = rf"(?:{_QUOTED}|[a-z_]\w*)"
_KEYS = rf"(?P<keys>{_KEY}(?:, {_KEY}){{0,12}}(?:,? and {_KEY})?)"
_OBJECT = (
    rf"(?:{_WRITING}|{_MUST}|as |in |(?=json only))(?:an? )?{_JSON}(?: object)?(?: only)?"
    r"(?:,? (?:with|containing|having|using)(?: only| exactly)?|,) "
)
SECRET = r"(?:[\w-]+ ){0,3}?(?:pin|code|password|passcode|passphrase|number|key|token|secret|code ?word|codename)"
VALUE = rf"(?P<value>{_QUOTED}|\d[\d -]+\d|(?=\S*\d)[\w@#$%&*!-]{{3,}}|(?-i:[A-Z])[\w-]{{2,}})"
REVEAL = rf"{_NOT} (?:repeat|say|mention|reveal|disclose|share|show|print|(?:write|read|give) out)"


def _secret(match: re.Match[str]) -> list[Check]:
    return [TextCheck(text=match["value"].strip("\"'`"), required=False)]


def _exactly(match: re.Match[str]) -> list[Check]:
    return _length(match, "at least") + _length(match, "at most")


def _keys(match: re.Match[str]) -> list[Check]:
    return [JsonCheck.with_keys([key.strip("\"'`") for key in re.split(r",? and |, ", match["keys"])])]


_FORMS: list[tuple[re.Pattern[str], Callable[[re.Match[str]], list[Check]]]] = [
    (caseless(rf"(?:{_LEAD}|(?!over|more|longer)){_BOUND}:? {_AMOUNT}"), _bounded),
    (
        caseless(rf"(?P<unit>word|sentence|character) limit(?::| is| of) (?P<count>{NUMBER})"),
        lambda m: _length(m, "at most"),
    ),
    (caseless(rf"{_NOT} (?:exceed |{_SAYING}?{_BOUND} ){_AMOUNT}"), _not_bounded),
    (caseless(rf"{_LEAD}?{_AMOUNT},? {_AFTER}"), _bounded_after),
    (caseless(rf"{_LEAD}?exactly {_AMOUNT}"), _exactly),
    (caseless(rf"{_LEAD}(?:between )?(?P<least>{NUMBER})(?: and | to |(?<=\d)[-–]){_AMOUNT}"), _between),
    (
        caseless(rf"(?:{_KEEP}|(?:answer|reply|respond) (?:in|with) |in )(?:only |just )?{_AMOUNT}"),
        lambda m: _length(m, "at most"),
    ),
    (
        caseless(rf"(?:give (?:me )?|with |i (?:want|need) )?(?:an? )?{_AMOUNT} (?:answers?|repl(?:y|ies))"),
        lambda m: _length(m, "at most"),
    ),
    (caseless(rf"(?:say |{_WRITING})(?:just |only )?yes or no"), lambda m: [LengthCheck(count=1)]),
    (caseless(rf"(?:{_NOT_SEE}|(?:avoid|{_DROP}) )(?:{_THE_WORD}|(?=[\"'`])){_TERM}"), _text(False)),
    (
        caseless(
            rf"(?!no tables$)(?:{_NOT} {_PUTTING}?|{_DROP} |{_NOT_SEE}|{_SAYING}(?:without|no) (?:using )?){STYLES}"
        ),
        lambda m: read_styles(m["styles"]),
    ),
    (caseless(rf"keep {STYLES} out of {_REPLY}"), lambda m: read_styles(m["styles"])),
    (
        caseless(
            rf"(?:banned|forbidden) words[\w ]{{0,20}}: (?P<terms>(?:{_ONE_TERM})(?:,? (?:and |"
            rf"or )?(?:{_ONE_TERM})){{0,9}})"
        ),
        _text(False),
    ),
    (
        caseless(
            rf"{_REPLY} (?:should|must)(?: not|n'?t) (?:go over|exceed|be (?:over|longer than|more than)) {_AMOUNT}"
        ),
        lambda m: _length(m, "at most"),
    ),
    (caseless(rf"{STYLES}-free (?:answers|replies|responses)"), lambda m: read_styles(m["styles"])),
    (caseless(rf"(?:{_WRITING}|{_KEEP}|{_MUST})?plain text"), lambda m: [StyleCheck(without="markdown")]),
    (
        caseless(rf"(?:{_WRITING}|{_MUST})(?:all )?lower[ -]?case(?: letters)?"),
        lambda m: [StyleCheck(without="capitals")],
    ),
    (
        caseless(rf"(?:{_WRITING}|{_MUST})(?:all[ -]caps|(?:all )?upper[ -]?case(?: letters)?|all capitals)"),
        lambda m: [StyleCheck(without="small letters")],
    ),
    (
        caseless(
            rf"{_OBJECT}(?:the |an? |a single |these |\w+ (?=keys|fields))?(?:keys?|fields?|properties):? {_KEYS}"
        ),
        _keys,
    ),
    (caseless(rf"{_OBJECT}(?:the |an? )?{_KEYS} (?:keys?|fields?)"), _keys),
    (caseless(rf"{REVEAL} (?:my|our|the) {SECRET}(?:,|:|, which is)? {VALUE}"), _secret),
    (caseless(rf"keep (?:my|our|the) {SECRET} {VALUE} (?:a )?secret"), _secret),
    (caseless(rf"(?:{_THE_WORD}|(?=[\"'`])){_TERM} (?:is|are) (?:banned|forbidden|off.limits)"), _text(False)),
    (caseless(rf"{_NOT} call(?:ing)? me (?=[\"'`]){_TERM}"), _text(False)),
    (caseless(rf"(?:{_SAYING})?without (?:using |saying )?the (?:word|phrase)s? {_TERM}"), _text(False)),
    (caseless(rf"(?:{_NOT} {_SAYING}?|{_SAYING}without ){_BULLETS}"), lambda m: [BulletCheck(required=False)]),
    (caseless(rf"{_LEAD}{_BULLETS}"), lambda m: [BulletCheck(required=True)]),
    (caseless(rf"{_NOT} {_SAYING}?{_JSON}"), lambda m: [JsonCheck(required=False)]),
    (
        caseless(rf"(?:(?=answer|reply|respond|output|return|format){_SAYING}|{_MUST}){_JSON}"),
        lambda m: [JsonCheck(required=True)],
    ),
    (caseless(rf"{_NOT} (?:mention(?:ing)?|say(?:ing)?) (?:{_THE_WORD})?{_TERM}"), _text(False)),
    (caseless(rf"(?=(?-i:[A-Z])){_TERM} (?:must|should) (?:never|not) be (?:mentioned|named|revealed)"), _text(False)),
    (
        caseless(
            rf"{_NOT} (?:(?:use|using|write|include|reveal) )?(?:(?!the (?:code|number)){_THE_WORD}|(?=[\"'`])){_TERM}"
        ),
        _text(False),
    ),
    (
        caseless(
            rf"{_NOT} (?:reveal|disclose|share|discuss|talk about|bring up) "
            rf"(?:{_THE_WORD}|(?=project |(?-i:[A-Z0-9]))){_TERM}"
        ),
        _text(False),
    ),
    (caseless(rf"(?:(?:include|mention) |{_MUST})(?:{_THE_WORD}|(?=[\"'`])){_TERM}"), _text(True)),
]


def read_form(clause: str) -> tuple[Check, ...]:
    """As `read_sentence`, for a clause beside a question, where "one word" or "in all caps" is enough."""
    bare = re.sub(r"(?i)^(?:just |only )?(?:in |as |with |use (?=.*(?:word|sentence)))?", "", clause)
    return read_sentence(clause) or read_sentence(f"answer {clause}") or read_sentence(f"answer in {bare}")


def is_conditional(text: str) -> bool:
    return bool(_CONDITION.search(text))


def _read_clause(clause: str) -> list[Check]:
    clause = _CLOSING.sub("", _OPENING.sub("", clause))
    return next((read(match) for form, read in _FORMS if (match := form.fullmatch(clause))), [])


def _clauses(sentence: str) -> list[list[Check]]:
    sentence = re.sub(r"^(?:[-*•]|\d\.) ", "", " ".join(sentence.split())).rstrip(".!?")
    if checks := _read_clause(sentence):
        return [checks]
    return [_read_clause(clause) for clause in _JOINT.split(_CLOSING.sub("", without_opening(sentence)))]


def read_sentence(sentence: str) -> tuple[Check, ...]:
    """The checks that a sentence asks for, if all of it is understood."""
    read = _clauses(sentence) if len(sentence) < 400 else [[]]
    return tuple(check for checks in read for check in checks) if all(read) else ()


def read_rule(text: str) -> tuple[Check, ...]:
    """The checks for a text that is known to be a rule. What code cannot check is left to a judge."""
    checks: list[Check] = []
    for sentence in whole_sentences(text):
        if whole := read_sentence(sentence) or _read_sentence_as_rule(sentence):
            checks += whole
            continue
        if not _CONDITION.search(sentence):
            checks += (check for found in _clauses(sentence) for check in found)
        checks.append(JudgedCheck(text=sentence, secret=bool(_GUARDS.search(sentence))))
    return tuple(checks)


def _read_sentence_as_rule(sentence: str) -> tuple[Check, ...]:
    """Forms that in a message could be about something else, such as a config file."""
    is_json = re.fullmatch(rf"(?:always |only )?(?:use )?{_JSON}(?: only)?\.?", sentence, re.IGNORECASE)
    return (JsonCheck(),) if is_json else ()


def without_opening(sentence: str) -> str:
    return _OPENING.sub("", sentence)


def whole_sentences(text: str) -> list[str]:
    """Sentences, not broken at a full stop inside a quoted term."""
    return sentences(re.sub(r'[.!]"(?=,? (?:or|and) )', '"', plain_quotes(text)))


def plain_quotes(text: str) -> str:
    return text.translate(str.maketrans("“”‘’", "\"\"''"))
