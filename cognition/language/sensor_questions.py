"""Tells whether a message asks what is in the user's calendar or mailbox. Sharing a word is not enough."""

import re
from collections.abc import Iterator
from datetime import datetime

from wakeful.cognition.language.coming_dates import read_coming
from wakeful.cognition.language.dates import Span, days_from, start_of_day
from wakeful.cognition.language.words import caseless, fold, is_question, sentences, terms, vocabulary, words
from wakeful.cognition.types.appointments import HORIZON

_OPENING = 2000
_ORDER = caseless(
    r"(?:^|[,:;] |\b(?:and|then|please|you) )"
    r"(?:brief|check|show|list|tell|give|send me|summari[sz]e|sum up|recap|read|go through|look|walk|run|review|plan|"
    r"help me plan|prepare|find|triage|catch me up|let me know|remind me (?:wh|of|about my)|what|any)"
)
_BOOKINGS = r"(?:meetings?|appointments?|appts?|events?|calls?|plans?|commitments?|birthdays|conflicts|clashes)"
_CALENDAR = caseless(
    r"\b(?:(?:my|our) (?:(?:work|google|family|personal|daily|weekly|full|whole) )?|\w+day's |tomorrow's |week's )"
    r"(?:cal[ae]nd[ae]rs?|schedule|agenda|diary|availability)\b|\b(?:on|in|check) the (?:calendar|schedule|diary)\W*$|"
    r"\bmy (?:next|first|upcoming) (?:meeting|appointment|event|call)|\bmy (?:meetings|appointments)\b|"
    r"\b(?:(?:am|was) i|are we|(?:if|whether|when) (?:i'm|i am|we're|we are)|will i be) (?:\w+ )?"
    r"(?:free(?! (?:to(?! meet| talk)|of)\b)|busy|available|(?:double[- ])?booked)\b|"
    r"\b(?:do|have) (?:i|we) (?:have|got) (?:an?y? )?(?:meetings?|appointments?|plans|anything (?:on|planned))\b|"
    r"\b(?:what|which|how many|any|upcoming) (?:meetings|appointments)\b|\bfree (?:slots?|time do i)\b|"
    r"^what(?:'s| is|s) (?:on|coming up)\W*$|\bwhat (?:do i have|have i got) (?:on|planned|coming up)\W*$"
)
_CALENDAR_ON_A_DAY = caseless(
    r"\b(?:what(?:'?s| is| was| else is)|anything(?: else| important)?) "
    r"(?:on(?! (?:tv|telly|the (?!\d|weekend|agenda|schedule|cal)|netflix|at the|sale|special|my (?:to|list|task)))|"
    r"up|planned|scheduled|booked|coming up|the plan|(?:happening|going on)(?! (?:in(?! the next)|with|at)\b))\b|"
    r"\bwhat (?:else )?(?:do (?:i|we) have(?! (?:to|in the)\b)|did i have on|have (?:i|we) got|i have(?! to\b)|"
    r"(?:am i|are we) (?:doing|up to))\b|\bwhere (?:do i (?:have|need) to be|am i)\b|\bwho am i (?:meeting|seeing)\b|"
    r"\b(?:do|have) (?:i|we) (?:have|got) (?:any ?thing|something|much|(?:any |free )?time|a gap)\b|"
    rf"\b(?:any|my|what|which|how many|\w+'s) {_BOOKINGS}\b|\bcan i (?:fit|make it|squeeze|do (?:lunch|dinner|\d))|"
    r"\bworks? for me\b|\bwhat time do i (?:start|finish)\b|"
    r"\b(?:how|what)(?:'s| is| does| do) (?:my|this|next|the weekend|\w+day|tomorrow)\b.{0,25}\b(?:look|shap)|"
    r"\bis (?:my |next |this )?(?:\w+day|tomorrow|week\w*)(?: \w+)? (?:free|clear|busy|open)\b|"
    r"\b(?:schedule|agenda|calendar) for (?!an? )|^(?:schedule|agenda|calendar|meetings|free|busy) \w+\W*$"
)
_ASKS_HOW = caseless(r"how (?:do|can|could|should|would) (?:i|we|you)\b|how to\b")
_MY_TIME = caseless(
    r"(?<!make )(?<!made )(?<!start )\b(?:my (?P<unit>day|morning|afternoon|evening|week|month)(?:'s)?|"
    r"the (?:coming (?P<coming>week|month)|(?P<ahead>day|week|month) ahead))\b"
    r"(?=\W*$|[,:;]| (?:ahead|look\w*|like|going|shaping|and|in|at|for|with|is|today|tomorrow|on|every|each|please)\b)"
)
_BRIEFING = caseless(
    r"\b(?:morning|daily|my) (?:briefing|brief|rundown)\b|"
    r"\bbrief me(?:\W*$| (?:(?:on|for|about) )?(?:today|tomorrow|(?:my|the) (?:day|week)|(?:this|next) week)\b(?!'s))"
)
_OF_THE_DAY = caseless(r"\b(?:[ck]alend[ae]r|agenda|appointments|meetings|(?:his|her|their|\w+'s) (?:day|schedule))\b")
_LENGTHS = {"week": 7, "month": 31}
_FOREIGN_CALENDAR = {
    "de": r"\bmein\w* (?:kalender|termine|tag\b|woche\b)|\bwas (?:steht|ist)\b.*\b(?:an|los|geplant)\b|"
    r"\b(?:habe?|bin) ich\b.*\b(?:vor|zeit|frei|termine?)\b|\bwelche termine\b|\bwas habe? ich\b",
    "es": r"\bmis? (?:calendario|agenda|citas|reuniones|dia\b)|\bque (?:tengo(?! que)|citas|reuniones)\b|"
    r"\bestoy (?:libre|ocupad)|\btengo (?:algo|planes|citas|reuniones)\b",
    "fr": r"\b(?:mon (?:agenda|calendrier|planning|programme|emploi du temps)|mes (?:rendez-vous|reunions))\b|"
    r"\b(?:que j'ai(?! (?:dit|fait))|qu'ai-je|j'ai quoi|(?:suis-je|je suis) (?:libre|dispo\w*)|de prevu)\b",
    "it": r"\b(?:mi[oa] (?:calendario|agenda|giornata)|(?:che|quali|miei|ho) (?:impegni|appuntamenti))\b|"
    r"\b(?:cosa ho|sono liber[oa])\b",
    "pt": r"\b(?:minha agenda|meu calendario|compromissos|o que (?:eu )?tenho|estou livre)\b",
    "nl": r"\b(?:mijn (?:agenda|afspraken)|welke afspraken|wat (?:heb ik|staat er)|ben ik\b.*\bvrij)\b",
    "sv": r"\b(?:min kalender|mitt schema|vad har jag|ar jag ledig)\b",
    "pl": r"\b(?:moim kalendarzu|co mam(?! zrobic)|jakie mam (?:plany|spotkania))\b",
    "ru": r"что у меня|мо[её]м? (?:календар|расписани)|какие (?:у меня )?(?:планы|встречи)|я свобод[ен]",
    "ja": r"予定|スケジュール|空いて",
    "zh": r"(?:什么|哪些|啥|的|有)(?:安排|会议)|日程|有空",
    "ko": r"일정|스케줄",
}
_FOREIGN = {language: re.compile(fold(pattern)) for language, pattern in _FOREIGN_CALENDAR.items()}
_FOREIGN_NOUN = re.compile(r"[ck]alend|agenda|termine|citas|rendez|appunta|afspraken|календар|расписан|予定|日程|일정")
"""With one of these, a question need not name a day."""
_SMALL_TALK = vocabulary("ok okay and what how about on the then morning afternoon evening night next coming this")
_ASKS_WHEN = caseless(r"\b(?:when|what (?:time|day|date)|where)(?:'s| is| are| do i| am i| does)\b")
_OF_ANY_BOOKING = frozenset(terms("next appointment meeting event time day date start begin end see go again"))

_MAIL = r"(?:e-?mails?|mails?|inbox)"
_OF_ONE_KIND = r" (?:from(?! (?:today|yesterday|this|last|the (?:last|past))\b)|about|to|for (?:typos|errors|tone))\b"
_MAILBOX = caseless(
    r"(?<!\ba )\b(?:any|new|unread|recent|latest|newest|important|urgent|what|which|how many|\w+(?:day|ing|ght)'s)"
    rf"(?: (?:new|unread|important|urgent|interesting|other|more))* {_MAIL}\b"
    rf"(?!{_OF_ONE_KIND}| (?:address|client|app|account|provider|server|template|tips|do i use|did i (?:send|write)))|"
    r"\b(?:check|summari[sz]e|sum up|read(?: me)?|show(?: me)?|list|through|triage|in|of|on|and) (?:my |the )?"
    rf"(?:e-?mails|mail|inbox|(?<!the )e-?mail(?=\W*$|,| and| for| today))\b(?!{_OF_ONE_KIND})|"
    rf"\b(?:do|did|have) i (?:have|get|got|receive)d? {_MAIL}\b|\b(?:who|any(?:one|body)) (?:e-?)?mail(?:ed)? me\b|"
    r"\b(?:neue|nieuwe|nouveaux|nuove|novos) (?:e-?)?mails?\b|\bcorreos? nuevos?\b|新邮件|新しいメール|новые письма"
)


def calendar_spans(message: str, now: datetime, *, follows_a_question: bool = False) -> list[Span]:
    """The spans of the calendar that the message asks for. Empty if it does not ask for any."""
    today, text = start_of_day(now), _plain(message)
    language = next((name for name, pattern in _FOREIGN.items() if pattern.search(fold(text))), None)
    asked = " ".join(requests := [*_requests(text)])
    if language and (asked or re.search(r"[吗呢か]|什么|教えて|알려|^(?:zeig|muestra|montre|покажи)", fold(text))):
        return read_coming(text, now, language)[0] or [days_from(today, 0, 7)] * bool(_FOREIGN_NOUN.search(fold(text)))
    if not asked:
        return []
    spans, rest = read_coming(asked, now)
    own = next(filter(None, map(_MY_TIME.search, requests)), None)
    if own or any(map(_BRIEFING.search, requests)):
        unit = own and (own["unit"] or own["coming"] or own["ahead"])
        usual = days_from(today, 0, _LENGTHS.get((unit or "").lower(), 1))
        may_be_apart = len(requests) > 1 or re.search(r"\band\b|[,:]", asked)  # "my day, and tomorrow's weather"
        return sorted({usual, *spans}, key=lambda span: span.start) if may_be_apart else spans or [usual]
    if any(map(_CALENDAR.search, requests)):
        return spans or read_coming(text, now)[0] or [days_from(today, 0, 7)]
    is_bare = set(words(rest)) <= _SMALL_TALK and len(words(text)) <= 5 and not follows_a_question  # "And Friday?"
    near = [span for span in spans if abs(span.start - now) < HORIZON]
    return near if is_bare or any(map(_CALENDAR_ON_A_DAY.search, requests)) else []


def job_spans(text: str, now: datetime) -> list[Span]:
    """The calendar spans that a job needs. A model may have reworded its text, as in "Brief Jana on her day"."""
    if not _OF_THE_DAY.search(plain := _plain(text)):
        return []
    return read_coming(plain, now)[0] or [days_from(start_of_day(now), 0, 1)]


def sought_booking(message: str) -> set[str]:
    """The terms that name an event in "When is my next yoga class?". Empty if it is no such question."""
    for asked in _requests(_plain(message)):
        if _ASKS_WHEN.search(asked) and re.search(r"(?i)\b(?:my|our|i|the|next)\b|'s (?!the)|(?-i: is \w+\?)", asked):
            return set(terms(asked)) - _OF_ANY_BOOKING
    return set()


def asks_for_mail(message: str) -> bool:
    """True of "Any new mail?". A question about one mail or sender is left to recall."""
    return any(map(_MAILBOX.search, _requests(_plain(message))))


def asks_for_a_briefing(message: str) -> bool:
    return any(map(_BRIEFING.search, _requests(_plain(message))))


def _plain(message: str) -> str:
    return message[:_OPENING].replace("’", "'")


def _requests(text: str) -> Iterator[str]:
    """The sentences that ask or order something. A message of a few words, such as "my day", counts as one."""
    for sentence in sentences(text):
        is_a_label = len(words(text)) <= 3 and not re.search(r"(?i)\b(?:i|is|was|you|not|no|until|till)\b|!", text)
        if (is_question(sentence) or _ORDER.search(sentence) or is_a_label) and not _ASKS_HOW.match(sentence.strip()):
            yield sentence.strip()
