"""Decides whether a record supports what a model wants remembered."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Literal

from pydantic import ConfigDict, Field

from wakeful.cognition.frozen import Frozen
from wakeful.cognition.ledger import Change, Claim
from wakeful.cognition.records import Record
from wakeful.cognition.trust import ASSISTANT, RANK, weakest
from wakeful.cognition.words import fold, terms

MAX_LEAD = timedelta(days=366)
"""How far ahead of its record a fact may begin. Beyond that, the model has most likely used today's date."""
_DENIAL = re.compile(r"\b(?:no|not|never|stopped|quit|ended|cancell?ed|any ?more)\b|n['’]t\b|[不没]", re.IGNORECASE)


class Unsupported(Exception):
    """The record does not bear the claim out."""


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


def quoted_record(quote: str, records: Sequence[Record]) -> Record:
    """The best trusted, and then newest, of the records that hold the quote."""
    holding = [record for record in records if contains(record.text, quote)]
    if not holding:
        raise Unsupported("no record holds that quote. Quote the source word for word")
    if not (own_words := [record for record in holding if record.speaker != ASSISTANT]):
        raise Unsupported("the assistant's own words are no evidence")
    return max(reversed(own_words), key=lambda record: (RANK[record.trust], record.time))


def as_claim(statement: Statement, record: Record, known: Sequence[Claim], *, tainted: bool) -> Claim:
    """The claim that a statement makes, with its record's trust. `known` are the claims on the same topic."""
    on_topic = not set(terms(record.text)).isdisjoint(terms(f"{statement.subject} {statement.attribute}"))
    has_value = contains(statement.quote, statement.value)
    near_value = not set(terms(record.text)).isdisjoint(terms(statement.value))
    denies = bool(_DENIAL.search(statement.quote))
    if tainted and record.trust != "untrusted":
        # Outside text may be steering the model, so the quote must bear the whole claim.
        if not (has_value and on_topic and denies == (statement.change == "end")):
            raise Unsupported("this turn has read untrusted text, so the quote must state the subject and the value")
    elif not (statement.inferred or on_topic or has_value or near_value or (known and denies)):
        raise Unsupported("the quote says nothing of that")
    change: Change = "negate" if statement.change == "end" else statement.change
    trust = weakest([record.trust, "agent"]) if statement.inferred else record.trust
    if change == "set" and any(claim.change == "add" and RANK[claim.trust] >= RANK[trust] for claim in known):
        change = "add"
    return Claim(
        subject=statement.subject,
        attribute=statement.attribute,
        value=statement.value,
        change=change,
        since=record.time if tainted else _since(statement.since, record.time),
        trust=trust,
        source=record.id,
        said=record.time,
        inferred=statement.inferred,
    )


def contains(text: str, part: str) -> bool:
    """Whether the text has the part's words in a row, whatever their case and punctuation."""
    return bool(wanted := _spaced(part).strip()) and f" {wanted} " in _spaced(text)


def _spaced(text: str) -> str:
    return " " + " ".join(re.findall(r"[a-z0-9]+|[^\W_]", fold(text))) + " "


def _since(day: date | None, said: datetime) -> datetime:
    # On the day itself the hour matters: it puts a correction after what it corrects.
    if day is None or day == said.date() or not 1000 <= day.year <= 9000:
        return said
    start = datetime.combine(day, time(), said.tzinfo)
    return start if start - said <= MAX_LEAD else said
