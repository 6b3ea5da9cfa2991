"""Parses a request to set a reminder, or for a standing job."""

import re
from dataclasses import replace

from wakeful.cognition.language.reminder_requests import NO_TEXT, POLITE, Doubt, ReminderRequest
from wakeful.cognition.language.reminder_times import Split, split
from wakeful.cognition.language.time_phrases import (
    DURATION,
    Piece,
    find_pieces,
    joined,
    leading_phrase,
    whole_phrase,
)
from wakeful.cognition.language.times import ZONED
from wakeful.cognition.language.words import caseless, is_question

_ASK = caseless(
    rf"\b{POLITE}(?:(?P<remind>(?:re?m[ia]?n?d|remi[dn]n?|rmeind|remine?d|reminder) (?:me|us)\b)|"
    r"(?P<forget>(?:don'?t|do not) let (?:me|us) forget\b)|"
    r"(?P<ping>(?:ping|nudge|alert|notify|buzz|poke|nag|bug|warn) (?:me|us)\b|wake (?:me|us)(?: up)?\b|"
    r"(?:give|send|drop|shoot) (?:me|us) an? (?:\w+ )?(?:nudge|ping|shout|buzz|poke|prod|heads.up|notification)\b)|"
    r"(?P<set>(?:(?:set(?: up| me)?|add|make|create|schedule|put(?: in)?|start|(?:give|send) me|i need|i want|"
    r"i'd like|(?:can|could) i (?:get|have)) (?:an? |another )?"
    r"(?P<sort>(?:[\w-]+ ){0,2}?)|new |^)(?:reminder|timer|alarm)\b)|"
    r"(?P<tell>(?:tell|text|message) me\b|let me know\b)|"
    r"(?P<note>(?:i (?:need to|must|have to) )?remember(?= to)|(?:don'?t|do not) forget(?= to)|"
    r"make sure (?:that )?i\b))"
)
_NOT_ASKED = caseless(
    r"(?:\b(?:not|never|no|stop|did|why|how|said|says|told|asked|tell|ask|will|would|always|can)\b|n't\b|'ll\b|[\"“])"
    r"[^,.;!?]*$"
)
_ASKS_MEMORY = caseless(
    r"[,: ]*(?:again,? )?(?:(?:of|about) )?(?:what|who|whom|whose|where|which|why|how|whether|"
    r"when(?!ever| (?:i|we|it)(?:'m|'s|'re| am| are| get| arrive| leave| wake| finish| reach)\b)|"
    r"(?:is|are|was|were|do|does|did|have|has) (?:i|we|you|my|it|the)|if (?:i|we|you) \w+(?:ed|id|old))\b|"
    r" (?:of|about) .*\b(?:yesterday|ago|last (?:week|month|year|night|time)|(?:i|we|you) (?:said|told|discussed))\b"
)
_LINK = caseless(r"(to|that|about|abt|re|of|for|saying|2(?= [a-z]))\b:? ?")
_UNREAD = caseless(
    r"(?!(?:go|talk|reply|write|speak|get|need|have|listen|respond|walk|drive|head)\b)(?:\S+ ){1,3}?(?=to )|"
    r"(?:at|in|on|by|around|after|before|when|if|once|some\w*|\d\S*)\b.*?(?= to |$)"
)
_WORK = caseless(
    rf"{POLITE}(?:(?:brief|update|tell|send|give|show|quiz|help|e?mail|text|ask|write|get|find|read) (?:me|us)|"
    r"let me know|summari[sz]e|check|look|search|fetch|review|"
    r"(?:i want|i'd like) an? \w* ?(?:brief\w*|summary|digest))\b"
)
_DELIVERS = caseless(rf"{POLITE}(?:brief|update|send|quiz|e?mail|text) (?:me|us)\b")
_WATCH = caseless(rf"{POLITE}(?:let me know|(?:alert|warn|notify) me|tell me(?= only)) (?:only )?(?:if|when)\b(?! you)")
_NEEDS_LOOKING_UP = caseless(
    r"(?:what|how|which|whether)\b|(?:(?:the|my|today's|a) )?(?:weather|forecast|news|headlines|agenda|"
    r"calendar|schedule|summary|briefing|tasks|to-?do list)\b(?: (?:of|for|in)\b.*)?$"
)
_FOREIGN = caseless(r"提醒我|\berinnere? mich|\brecu[eé]rdame|\brappelle[- ]moi|\bricordami|\blembre-me|\bнапомни")
_HINT = caseless(
    r"\b(?:remind(?:er|ing|ed)?|nudge|(?:ping|prod|prompt|call|ring) me|get me up)\b(?! (?:me|us) (?:of|wh|how))"
)
_SECOND_REQUEST = caseless(r"\b(?:and|also|then)\W+remind me\b.*")
_ENDS_A_CLAUSE = " ,.;:!?-\u2013—"


def read_new_reminder(said: str) -> ReminderRequest | None:
    if _FOREIGN.search(said):
        return ReminderRequest("set", said, is_certain=False)
    requests = (_reminder(said, ask) for ask in _ASK.finditer(said))
    if request := next(filter(None, requests), None):
        return request
    if job := _job(said):
        return job
    hint = _HINT.search(said)
    if (
        hint
        and not _NOT_ASKED.search(said[: hint.start()])
        and not is_question(said.rstrip("?"))
        and not _ASKS_MEMORY.match(said, hint.end() + 3)
    ):
        return ReminderRequest("unknown") if find_pieces(said.split()) else None
    return None


def _reminder(said: str, ask: re.Match[str]) -> ReminderRequest | None:
    opening, lead = _trailing_phrase(said[: ask.start()])
    starts_a_clause = not opening or opening[-1] in _ENDS_A_CLAUSE
    if not starts_a_clause and (not (ask["remind"] or ask["forget"]) or _NOT_ASKED.search(opening)):
        return None
    rest = re.sub(r"(?i)^(?:again|please|pls)\b,? ?", "", said[ask.end() :].strip())
    front, rest = leading_phrase(_after_a_noun((ask["sort"] or "").strip(), rest) if ask["set"] else rest)
    if not (front := [*lead, *front]) and _ASKS_MEMORY.match(f" {rest}"):
        return None
    link, text = _linked(rest)
    if ask["tell"] and link != "to":
        return None
    repeats = any(piece.repeats for piece in front)
    if _WATCH.match(said, ask.start()) or (link != "to" and repeats and _NEEDS_LOOKING_UP.match(text)):
        return ReminderRequest("job", is_certain=repeats)
    doubts = []
    may_be_a_time = not (link or ask["forget"] or ask["note"]) and (front or not ask["set"])
    if may_be_a_time and (unread := _UNREAD.match(text)):
        text, doubts = (
            text[unread.end() :].strip().removeprefix("to "),
            [Doubt(_aspect_of(unread[0]), unread[0].strip())],
        )
    is_statement = link == "that" or bool(front and link in ("about", "of"))
    parts = _in_context(opening.rstrip(_ENDS_A_CLAUSE), text, front, is_statement=is_statement)
    doubts += [*parts.doubts, *(Doubt("all", again) for again in _SECOND_REQUEST.findall(text))]
    doubts += [Doubt("hour", zoned) for zoned in ZONED.findall(said)]
    if (ask["note"] or link == "of") and not (parts.pieces and (starts_a_clause or front)):
        return None
    if ask["set"] and ask["sort"] is None and not (front or link in ("to", ":")):  # "Alarm bells are ringing"
        return None
    request = ReminderRequest("set", parts.text or NO_TEXT, joined(parts.pieces), doubts)
    return replace(request, is_certain=_is_certain(request, ask, link))


def _is_certain(request: ReminderRequest, ask: re.Match[str], link: str) -> bool:
    """ "Add a timer to this page" and "warn me before you delete it" may well ask for something else."""
    if ask["note"] or (ask["set"] and ask["sort"] is None):
        return False
    is_named = ask["remind"] or ask["forget"] or ask[0].lower().endswith("reminder")
    return bool(request.phrase or (is_named and (link == "to" or (request.doubts and not link))))


def _linked(rest: str) -> tuple[str, str]:
    """The word that leads to the text, and the text."""
    text = rest.lstrip(_ENDS_A_CLAUSE)
    if link := _LINK.match(text):
        return link[1].lower().replace("2", "to"), text[link.end() :]
    return "that" if re.match(r"(?i)(?:i|we|my)\b", text) else ":" * (text != rest), text


def _in_context(opening: str, text: str, front: list[Piece], *, is_statement: bool) -> Split:
    """What comes before the request is its text if it has none. Otherwise it may still hold part of its time."""
    if text.lower() in ("", "it", "that", "this") and opening:
        return split(opening, front, is_statement=True)
    parts = split(text, front, is_statement=is_statement)
    earlier = split(opening, parts.pieces, is_statement=True).doubts
    return replace(parts, doubts=[*parts.doubts, *earlier])


def _after_a_noun(sort: str, rest: str) -> str:
    """ "A 10 minute timer" and "an alarm for 7am", in the words that would follow "remind me"."""
    rest = re.sub(rf"(?i)^(?:for )?({DURATION})(?! (?:from|before|after))", r"in \1", rest)
    rest = (
        re.sub(r"(?i)^for (?=\d\d?(?:[:.]\d\d)?(?: |$)(?![a-z]{3}\w* \d|[ap]m))", "at ", rest)
        if rest[4:5].isdigit()
        else rest
    )
    if rest.lower().startswith("for ") and leading_phrase(rest[4:])[0]:
        rest = rest[4:]
    elif (last := re.fullmatch(r"(?i)(.*) for (.+)", rest)) and [p.aspect for p in whole_phrase(last[2])] == ["hour"]:
        rest = f"{last[1]} {last[2]}"
    if re.fullmatch(DURATION, length := sort.lower().replace("-", " ")):
        return f"in {length} {rest}"
    return f"{sort} {rest}" if whole_phrase(sort) else f"{rest} for {sort}" if sort and whole_phrase(rest) else rest


def _aspect_of(unread: str) -> str:
    """What to ask for when the words in the place of a time cannot be read: the repeat, the day or the event."""
    parts = split(unread, [], is_statement=False)
    aspects = {doubt.aspect for doubt in parts.doubts} | {piece.aspect for piece in parts.pieces}
    return "repeat" if "repeat" in aspects else "day" if "day" in aspects else "event"


def _job(said: str) -> ReminderRequest | None:
    """A request for a job, such as "every morning, brief me on my day". "Tell me what I do every Monday" is not."""
    if not (_WORK.search(said) or _WATCH.search(said)):
        return None
    front, rest = leading_phrase(re.sub(rf"(?i)^{POLITE}", "", said))
    if not (_WORK.match(rest) or _WATCH.match(rest)):
        return None
    words = re.split(r"(?i)\b(?:what|which|who|why|how|where|that)\b", rest)[0].split()
    repeats = [
        each
        for each in find_pieces(words)
        if each.text.startswith("every") or (each.repeats and each.end == len(words))
    ]
    if any(piece.repeats for piece in front) or (repeats and _DELIVERS.match(rest)):
        return ReminderRequest("job")
    is_later = any(piece.kind in ("clock", "offset") or piece.text == "tomorrow" for piece in front)
    return ReminderRequest("job", is_certain=False) if repeats or is_later or _WATCH.match(rest) else None


def _trailing_phrase(text: str) -> tuple[str, list[Piece]]:
    """A time that is the whole of the last clause, as in "It is late. Tomorrow, remind me"."""
    *earlier, last = re.split(r"(?<=[.!?;]) ", text.strip())
    phrase = whole_phrase(re.sub(rf"(?i)^{POLITE}", "", last).rstrip(" -"))
    return (" ".join(earlier), phrase) if phrase else (text.strip(), [])
