"""Decides whether a record supports what a model wants remembered."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Literal

from pydantic import ConfigDict, Field, field_validator

from wakeful.cognition.language.numbers import in_digits
from wakeful.cognition.language.statements import (
    corrects,
    denies,
    ends_something,
    is_request,
    states_nothing,
    without_leading_no,
)
from wakeful.cognition.language.words import fold, sentences, terms
from wakeful.cognition.types.facts import Change, Claim, value_key
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import YEARS
from wakeful.cognition.types.records import Record
from wakeful.cognition.types.timeline import timeline
from wakeful.cognition.types.trust import ASSISTANT, RANK, USER, weakest

MAX_LEAD = timedelta(days=366)
"""How far ahead of its record a fact may begin. Beyond that, the model has most likely used today's date."""


class Unsupported(Exception):
    """The record does not support the claim."""


class NeedsApproval(Unsupported):
    """The record may support the claim, but the user must confirm it."""


class Statement(Frozen):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    subject: str = Field(min_length=1, max_length=200, description='"user" for the user.')
    attribute: str = Field(min_length=1, max_length=200)
    value: str = Field(min_length=1, max_length=1000)
    quote: str = Field(description="The source's exact words.")
    change: Literal["set", "add", "end"] = Field(
        "set", description="set: the only value. add: one of many, as with likes. end: this value no longer holds."
    )
    since: date | None = Field(None, description="Only if the source dates it.")
    inferred: bool = False

    @field_validator("value", mode="before")
    @classmethod
    def _in_words(cls, value: object) -> object:
        return ("yes" if value else "no") if isinstance(value, bool) else value

    @field_validator("since", mode="before")
    @classmethod
    def _whole_date(cls, since: object) -> object:
        """A year or a month begins on its first day."""
        return (f"{since}-01-01"[:10] if len(str(since)) in (4, 7) else since) if since else None


def quoted_record(quote: str, records: Sequence[Record]) -> Record:
    """The best trusted, and then newest, of the records that state the quote."""
    holding = [record for record in records if contains(record.text, quote)]
    if not holding:
        raise Unsupported("no record holds that quote. Quote the source word for word")
    if not (own_words := [record for record in holding if record.speaker != ASSISTANT]):
        raise Unsupported("the assistant's own words are no evidence")
    if not (stating := [record for record in own_words if not states_nothing(saying(record, quote), quote)]):
        raise Unsupported("the quote is from a question, which states nothing")
    return max(reversed(stating), key=lambda record: (RANK[record.trust], record.time))


def saying(record: Record, quote: str) -> str:
    """The sentence of the record that holds the quote, or the quote itself if it runs over several."""
    holding = [sentence for sentence in sentences(record.text) if contains(sentence, quote)]
    return min(holding, key=lambda sentence: states_nothing(sentence, quote), default=quote)


def as_claim(
    statement: Statement, record: Record, known: Sequence[Claim], others: Sequence[Claim], *, tainted: bool
) -> Claim:
    """The claim that a statement makes, with its record's trust.

    `known` are the claims on the same topic, and `others` those on other topics.
    """
    trust = weakest([record.trust, "agent"]) if statement.inferred else record.trust
    holding = _holding(known)
    value, change = statement.value, _change(statement, record, known)
    if change == "negate" and holding:
        ended = [old for old in holding if contains(old, value) or contains(value, old)]
        if not ended:
            raise Unsupported(f"that value does not hold. These do: {'; '.join(holding)}")
        value = value if value_key(value) in map(value_key, ended) else ended[0]
    if tainted and record.trust != "untrusted":
        _require_plain_statement(statement, record, known)
        if change != "add" and any(change == "negate" or value_key(old) != value_key(value) for old in holding):
            raise NeedsApproval("it would close a fact, and this turn has read untrusted text")
    elif not (
        statement.inferred or _bears_on(statement, record, known) or _carries_out(statement, record, known, others)
    ):
        raise Unsupported("the quote says nothing of that. Put the value in its words, or mark a guess as inferred")
    return Claim(
        subject=statement.subject,
        attribute=statement.attribute,
        value=value,
        change=change,
        since=record.time if tainted else _since(statement.since, record.time),
        trust=trust,
        source=record.id,
        said=record.time,
        inferred=statement.inferred,
        quote=statement.quote,
    )


def _holding(known: Sequence[Claim]) -> list[str]:
    """The values that nothing has closed or overruled."""
    standing = [stretch.first for stretch in timeline(known) if not (stretch.until or stretch.disputes)]
    return [claim.value or "" for claim in standing if claim.change in ("set", "add")]


def _change(statement: Statement, record: Record, known: Sequence[Claim]) -> Change:
    """A "set" becomes "add" if the attribute has many values already, unless the record reads as a correction."""
    takes_many = any(claim.change == "add" and RANK[claim.trust] >= RANK[record.trust] for claim in known)
    if statement.change == "set" and takes_many and not corrects(saying(record, statement.quote)):
        return "add"
    return "negate" if statement.change == "end" else statement.change


def _bears_on(statement: Statement, record: Record, known: Sequence[Claim]) -> bool:
    """Whether the record is about the statement: it names the value or the attribute, or denies a known value."""
    said = set(terms(record.text))
    named = contains(record.text, statement.value) or not said.isdisjoint(
        terms(f"{statement.attribute} {statement.value}")
    )
    named |= not set(_numbers(statement.value)).isdisjoint(_numbers(statement.quote))  # "2027-03-31" for "the 31st"
    ends = ends_something(saying(record, statement.quote)) if statement.change == "end" else denies(statement.quote)
    return named or (bool(known) and ends)


def _carries_out(statement: Statement, record: Record, known: Sequence[Claim], others: Sequence[Claim]) -> bool:
    """Whether the user gave the value before, on another topic. So "I'm in" can make a planned address current."""
    value = set(terms(statement.value))
    given = (set(terms(claim.value or "")) for claim in others if claim.trust == "user")
    return (
        bool(known) and record.trust == "user" and any(len(value & each) >= max(2, 0.75 * len(value)) for each in given)
    )


def _numbers(text: str) -> list[str]:
    return [digits.lstrip("0") for digits in re.findall(r"\d+", in_digits(text))]


def _require_plain_statement(statement: Statement, record: Record, known: Sequence[Claim]) -> None:
    """Outside text may be steering the model, so every part of the claim must be the user's own."""
    sentence = saying(record, statement.quote)
    if not contains(statement.quote, statement.value) or is_request(sentence):
        raise Unsupported("this turn has read untrusted text, so the quote must be a statement that holds the value")
    if denies(without_leading_no(sentence)) != (statement.change == "end"):
        raise Unsupported("this turn has read untrusted text, and the quote says the opposite")
    subject_is_said = statement.subject.lower() == USER or contains(record.text, statement.subject)
    attribute_is_plain = re.fullmatch(r"[^\W\d_]{1,15}(?: [^\W\d_]{1,15})?", statement.attribute)
    if not (known or (subject_is_said and (attribute_is_plain or contains(record.text, statement.attribute)))):
        raise Unsupported("this turn has read untrusted text, so name the subject and attribute in the user's words")


def contains(text: str, part: str) -> bool:
    """Whether the text has the part's words in a row, whatever their case and punctuation."""
    return bool(wanted := _spaced(part).strip()) and f" {wanted} " in _spaced(text)


def _spaced(text: str) -> str:
    return " " + " ".join(re.findall(r"[a-z0-9]+|[^\W_]", fold(text))) + " "


def _since(day: date | None, said: datetime) -> datetime:
    # On the day itself the hour matters: it puts a correction after what it corrects.
    if day is None or day == said.date() or day.year not in YEARS:
        return said
    start = datetime.combine(day, time(), said.tzinfo)
    return start if start - said <= MAX_LEAD else said
