"""Finds the sentences in which a draft promises a reminder, or claims to have sent, booked, cancelled or saved."""

import re

from wakeful.cognition.language.dates import WEEKDAYS
from wakeful.cognition.language.tasks import TO_DO_LIST
from wakeful.cognition.language.words import CODE_OR_QUOTE, QUESTION_MARKS, caseless, is_question, sentences

_I_HAVE = r"\bI(?:'ve| have)?(?: (?:just|now|already|also|successfully|gone ahead and))* "
_SOMETHING = r"\b(?! (?:no|nothing)\b(?! but| except| else))"
_IS_NOW = r"(?:has been|have been|is now|is|was) (?:successfully )?"
_THING = r"^(?:done\W+|ok\W+)?(?:your |the )?(?:[\w-]+ ){0,2}"
_REMINDS = caseless(
    r"\bI(?:'ll| will|'m going to| am going to)(?: be sure to| make sure to)? "
    r"(?:(?:remind|nudge|ping|notify|alert) you|(?:send|give) you a (?:reminder|nudge|ping|heads.up)|"
    r"set (?:\w+ ){1,2}reminder|"
    rf"let you know (?=on (?:{'|'.join(WEEKDAYS)})|tomorrow|at \d))|"
    rf"{_I_HAVE}(?:set|scheduled|created|added)(?: up)? (?:\w+ ){{0,3}}(?:reminder|timer|alarm)\b|"
    rf"{_THING}(?:reminder|alarm) (?:{_IS_NOW})?(?:set|scheduled)\b|\byou(?:'ll| will) (?:get|receive) a reminder"
)
_YOURS = (
    r"^(?:done\W+)?(?:your|the) (?:e-?mail|message|invite|invoice|meeting|order|booking|reminder|timer)(?: \w+){0,3} "
)
_DEEDS = {
    "listed or ticked off": caseless(
        rf"(?:{_I_HAVE}|^(?:done\W+|ok\W+)?)(?:added|put|removed|ticked|crossed|checked|marked)\b"
        rf".*\b(?:to|on|off|from) {TO_DO_LIST}\b|{_I_HAVE}marked .* (?:as )?(?:done|completed?)\b"
    ),
    "sent": caseless(
        rf"{_I_HAVE}(?:sent|e-?mailed|forwarded|posted|texted|messaged){_SOMETHING}|"
        rf"{_YOURS}{_IS_NOW}sent(?: to \w+)?\W*$|"
        r"^(?:done\W+)?(?:e-?mail |message )?sent\W*$"
    ),
    "scheduled": caseless(rf"{_I_HAVE}(?:scheduled|booked|added .* to your calendar){_SOMETHING}"),
    "cancelled": caseless(
        rf"{_I_HAVE}(?:cancell?ed{_SOMETHING}|(?:deleted|removed) .*\b(?:reminder|timer)\b)|"
        rf"{_YOURS}{_IS_NOW}cancell?ed\b|"
        r"^(?:done\W+)?(?:reminder |timer )?cancell?ed\W*$"
    ),
    "saved": caseless(
        rf"(?:{_I_HAVE}(?:saved|written)|^saved)\b.*\b(?:to|in|as) .*\b(?:notes?|file|disk|\w+\.(?:md|txt|csv))\b"
    ),
}
_NOT_A_CLAIM = caseless(
    r"(?<!, okay)(?<!, ok)\?$|\bif you(?:'d| would)? (?:like|want|wish)|^(?:if|once|had|tell me|give me|let me know)\b|"
    r"\bI \w+ no\b|\b(?:above|below|as follows)\b|:$"
)
_NOT_ITS_VOICE = re.compile(rf'{CODE_OR_QUOTE}|"[^"\n]*"|“[^“”]*”')
_ASKS_ABOUT_THE_PAST = caseless(
    r"\b(?:did|have|had|has) (?:you|we|i|it|the|my)\b|\b(?:you|we)(?:'ve)? (?:did|done|sent|saved)\b|"
    r"\bwas (?:it|the|my)\b|\b(?:recap|what happened|catch me up|so far|status of|where (?:are|were) we)\b"
)
_BEFORE_NOW = caseless(
    r"\b(?:already|earlier|previously|yesterday|ago|back in|last (?:week|month|year|night|time|\w+day)|this morning|"
    rf"the other day)\b|^(?:[-*•] )?(?:(?:on )?(?:{'|'.join(WEEKDAYS)})\b|on (?:the |\w+ )?\d)|"
    rf"\bI (?:sent|\w*mailed|forwarded|posted|texted|messaged|saved)\b.* on (?:{'|'.join(WEEKDAYS)}|\d)"
)
_DECLINES = caseless(
    r"\b(?:can't|cannot|couldn't|could not|unable|not able|no (?:reminder|timer|alarm|job)|in the past|already passed|"
    r"(?:tell me|let me know|say|give me) (?:when|what|which|an? (?:day|date|time)|the (?:day|date|time)))\b|"
    r"(?:\bnot|n't)(?: \w+){0,2} (?:set|schedul|creat|add|remind)|\bI have(?: not|n't)\W*$"
)
_SMALL_TALK = caseless(r"\b(?:any|some)thing else\b|\bwhat else\b|, ok(?:ay)?\?")
_SHORT = 5
_ASKS_FOR_A_DEED = caseless(
    r"\b(?:send|e?-?mail|forward|post|text|message|write|reply|tell|let|schedule|book|add|put|mark|tick|cancel|"
    r"delete|remove|save|set|remind|do it|again)\b"
)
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


def promises(draft: str) -> list[tuple[str, str]]:
    """What the draft claims, each with its sentence. "I'll remember that" is no claim: every message is stored."""
    found = []
    for sentence in sentences(_NOT_ITS_VOICE.sub("", draft.replace("’", "'").replace("*", ""))):
        if len(sentence) < 600 and not _NOT_A_CLAIM.search(sentence):
            if _REMINDS.search(sentence):
                found.append(("reminds", sentence))
            else:
                found += [(kind, sentence) for kind, form in _DEEDS.items() if form.search(sentence)]
    return found


def asks_or_declines(draft: str) -> bool:
    """Whether a reply to a request for a reminder asks what it needs to know, or says that none was set."""
    said = sentences(draft[:10_000].replace("’", "'"))
    return any(
        _DECLINES.search(each) or (each.endswith(QUESTION_MARKS) and not _SMALL_TALK.search(each)) for each in said
    )


def says_it_stands(draft: str) -> bool:
    """Whether a reply says that the reminder exists already."""
    return bool(re.search(r"(?i)\b(?:already|still|existing)\b", draft))


def speaks_of_the_past(claim: str, message: str) -> bool:
    """Whether the claim dates itself before this turn, or answers a question about what was done."""
    return bool(_BEFORE_NOW.search(claim) or _ASKS_ABOUT_THE_PAST.search(message))


def is_future(claim: str) -> bool:
    return bool(re.search(r"'ll\b|\bwill\b|\bgoing to\b|\bis (?:now )?set\b", claim))


def may_ask_for_a_deed(message: str) -> bool:
    """Whether it may ask for an action. A short message, such as "yes", may complete an earlier request."""
    return bool(_ASKS_FOR_A_DEED.search(message)) or not (is_question(message) or len(message.split()) > _SHORT)


def may_claim_keeping(start: str) -> bool:
    """As `claims_to_have_kept`, for the start of a reply. It ignores "The law was changed" in mid-essay."""
    return any(
        _KEPT.search(sentence) and (at == 0 or len(sentence.split()) <= 4 or re.search(r"\bI\b|\b[Yy]our\b", sentence))
        for at, sentence in enumerate(sentences(start.replace("’", "'")))
    )


def claims_to_have_kept(draft: str) -> bool:
    """Whether a reply says that something was stored or changed, and admits no failure."""
    draft = draft.replace("’", "'")
    stated = [sentence for sentence in sentences(draft) if not is_question(sentence)]
    return any(map(_KEPT.search, stated)) and not any(map(_NOT_KEPT.search, stated))
