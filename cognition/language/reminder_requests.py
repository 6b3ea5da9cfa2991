"""A user's parsed request about reminders, and how their answer to a follow-up question completes it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from wakeful.cognition.language.time_phrases import NOT_FORTNIGHT, PART, find_pieces, joined, whole_phrase
from wakeful.cognition.language.time_values import weekdays
from wakeful.cognition.language.times import ZONED, read_schedule
from wakeful.cognition.language.words import caseless
from wakeful.cognition.types.errors import InvalidInput
from wakeful.cognition.types.schedules import Schedule

NONE_SET = "I set no reminder."
NO_TEXT = "You asked to be reminded"
MAX_CHARACTERS = 1000
POLITE = (
    r"(?:(?:hey|hi|ok|okay|oh|so|and|also|then|just|please|pls|plz|(?:can|could|would|will) (?:you|u)|"
    r"i(?:'d like| need| want) you to|(?:remember|be sure|don'?t forget) to)[,! ]+)*"
)
_OF_THE_EVENING = caseless(r"\b(?:dinner|supper|to bed|bedtime|to sleep|evening|night|tonight)\b")
_THANKS = caseless(r"(?:[,.!? ]+(?:please|pls|plz|thanks?(?: you)?|thx|ty|cheers|ok|will you|would you))*[,.!? ]*$")


@dataclass(frozen=True)
class Doubt:
    """Words of time that were not used."""

    aspect: str
    """What an answer must give to settle it: a `Piece.aspect`, or "event", which any time with an hour settles."""
    words: str


@dataclass(frozen=True)
class ReminderRequest:
    """A parsed request about reminders.

    A "job" asks for work to be done later, which needs a model. An "unknown" one only sounds like a request.
    """

    kind: Literal["set", "snooze", "cancel", "change", "list", "job", "unknown"]
    text: str = ""
    phrase: str = ""
    """The words that give its time."""
    doubts: Sequence[Doubt] = ()
    unless: str | None = None
    is_certain: bool = True
    """False if it may be a question about memory, as "remind me about the lease" may."""

    @property
    def when(self) -> str:
        """All its words of time. While there are doubts, `read_schedule` refuses them."""
        return " … ".join([self.phrase, *(doubt.words for doubt in self.doubts)]).strip()

    @property
    def names_all(self) -> bool:
        return self.text.lower() in ("all", "all my")

    @property
    def names_the_last(self) -> bool:
        return self.text.lower() in ("that", "this")

    def schedule(self, now: datetime) -> Schedule:
        """Raises `InvalidInput` with a question for the user."""
        if zoned := ZONED.search(self.when):
            raise InvalidInput(f'"{zoned[0]}" names a zone. What time is that in your own, {now.tzinfo}?')
        if self.doubts:
            unread = ", ".join(f'"{doubt.words}"' for doubt in self.doubts[:3])
            raise InvalidInput(f"Cannot read {unread} as part of its time. Say when: on which day, and at what time?")
        if not self.phrase:
            raise InvalidInput('Say when, such as "in 2 hours" or "tomorrow at 9am". When should it come?')
        schedule = read_schedule(self.phrase, now)
        # `read_schedule` gives these one meaning, but people differ, so ask.
        if (day := re.search(r"next \w+day", self.phrase)) and weekdays(day[0])[0] > now.weekday():
            raise InvalidInput(f'Is "{day[0]}" this week or next week?')
        if _may_be_evening(self.phrase, self.text, now):
            raise InvalidInput(f'"{self.phrase}" could be morning or evening. Is it am or pm?')
        return schedule

    def answered(self, message: str) -> "ReminderRequest | None":
        """The request, completed with the time that the message gives. None if the message gives no time."""
        said = re.sub(
            rf"(?i)^{POLITE}(?:(?:um+|no|sorry|i meant?|make it|let's say|say|it's|remind me)[, ]+)*",
            "",
            tidy(message),
        )
        asked = find_pieces(self.phrase.split())
        if half := re.fullmatch(rf"(?i)([ap])\.?m|(?:in )?(?:the )?({PART})", said):
            hours = "".join(piece.text for piece in asked if piece.kind == "clock")
            if hours[-1:].isdigit():
                said = f"{hours}{half[1]}m" if half[1] else f"{hours} in the {half[2]}"
        said = {"once": "just once"}.get(said.lower(), f"at {said}" if re.fullmatch(r"\d\d?", said) else said)
        if not (given := whole_phrase(said)):
            return None
        kinds, aspects = {piece.kind for piece in given}, {piece.aspect for piece in given}
        if kinds == {"week"}:  # "next week" says which Friday
            asked, aspects = [replace(each, text=each.text.replace("next ", "")) for each in asked], set()
        elif "offset" in kinds and not re.search("day|week|night|month|year", said):
            aspects |= {"hour"}
        if "repeat" in aspects:
            aspects |= {"day"} if any(piece.kind in ("near", "offset") for piece in asked) else set()
        if {"day", "hour"} <= aspects or {"repeat", "hour"} <= aspects:  # a whole time is meant as it stands
            kept = [piece for piece in asked if piece.aspect == "limit" and "repeat" in aspects - {"limit"}]
            return replace(self, phrase=joined([*given, *kept * ("limit" not in aspects)]), doubts=())
        kept = [each for each in asked if each.aspect not in aspects or (each.kind, kinds) == ("week", {"weekdays"})]
        has_hour = "hour" in aspects or any(piece.aspect == "hour" for piece in kept)
        settled = aspects | {"event"} if has_hour else aspects
        doubts = [doubt for doubt in self.doubts if doubt.aspect not in settled]
        return replace(self, phrase=joined([*kept, *given]), doubts=doubts)


def _may_be_evening(phrase: str, text: str, now: datetime) -> bool:
    """ "At 7:30" is in the morning, unless that has passed today and the evening has not, or it is about dinner."""
    clock = re.search(r"\b([7-9]|1[01]):(\d\d)\b(?! ?[ap]\.?m)", phrase)
    if not clock or re.search(rf"{NOT_FORTNIGHT}{PART}|\bfrom|between", phrase):
        return False
    hour, minute = int(clock[1]), int(clock[2])
    is_between = (hour, minute) <= (now.hour, now.minute) < (hour + 12, minute)
    return (is_between and len(whole_phrase(phrase)) == 1) or bool(_OF_THE_EVENING.search(text))


def tidy(message: str) -> str:
    """The start of a message on one line, without any closing thanks or punctuation."""
    said = " ".join(message[: MAX_CHARACTERS * 2].replace("’", "'").split())
    return said[:-60] + _THANKS.sub("", said[-60:])
