"""The auction that decides what reaches the workspace."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from pydantic import Field

from wakeful.cognition.language.words import overlap
from wakeful.cognition.types.decay import remaining
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import count_tokens
from wakeful.cognition.types.trust import Trust

LABEL_TOKENS = 10  # the date and speaker that stand before an item in the prompt
HIGH_LOAD = 0.8
HABIT_HALF_LIFE = timedelta(days=3)


class AttentionSettings(Frozen):
    enabled: bool = Field(True, description="Hold the auction. When off, bids fill the workspace in order of arrival.")
    items: int = Field(16, ge=1, description="How many items the workspace holds.")
    tokens: int = Field(1500, ge=50, description="How many tokens it holds, up to a fifth of the context.")
    ignition: float = Field(0.25, ge=0, le=1, description="The score below which a bid is not broadcast.")
    stay: int = Field(3, ge=1, description="How many passes a winner keeps its place.")
    untrusted_items: int = Field(4, ge=0, description="How many of the items may be untrusted.")
    preferences: int = Field(12, ge=0, description="How many of the user's preferences it holds, beside the items.")
    working: bool = Field(True, description="Keep what a thread's last turns used in view, while it fades.")


class Bid(Frozen):
    """Something that a specialist wants the model to see."""

    text: str
    salience: float = Field(0.5, ge=0, le=1)
    urgency: float = Field(0, ge=0, le=1)
    conflict: float = Field(0, ge=0, le=1)
    relevance: float = Field(1, ge=0, le=1)
    """How much it bears on the goal at hand."""
    kind: str = "note"
    trust: Trust = "agent"
    time: datetime | None = None
    speaker: str | None = None
    sources: tuple[str, ...] = ()
    """The ids of the records behind it. Bids of different specialists that share one support each other."""
    background: bool = False
    """Nobody asked for it, so it is damped when it repeats."""
    is_excerpt: bool = False
    """It shows only part of its source, so the prompt gives that record's id."""
    age: int = 0
    """For how many turns it has been kept in view since it last won by itself."""
    specialist: str = ""
    """Filled in by the cycle."""


class Entry(Frozen):
    """A bid's result in the auction."""

    bid: Bid
    score: float
    won: bool
    reason: str


class Habit(Frozen):
    """How much a repeated piece of background input is damped, from 0 to 1. It fades with time."""

    level: float
    time: datetime

    def at(self, now: datetime) -> float:
        return self.level * remaining(now - self.time, HABIT_HALF_LIFE)


def habituate(habit: Habit | None, now: datetime) -> Habit:
    """The habit after one more broadcast."""
    level = habit.at(now) if habit else 0.0
    return Habit(level=level + 0.5 * (1 - level), time=now)


def auction(
    bids: Sequence[Bid], held: Sequence[Bid], habituation: Mapping[str, float], load: float, settings: AttentionSettings
) -> list[Entry]:
    """Give the places that `held` leaves free to the best bids. `habituation` is by a bid's text."""
    scored = [(bid, _score(bid, bids, held, habituation)) for bid in bids]
    threshold = 0.0
    if settings.enabled:
        scored.sort(key=lambda pair: -pair[1])
        threshold = settings.ignition * (2 if load > HIGH_LOAD else 1)
    workspace, entries = list(held), []
    for bid, score in scored:
        if bid.kind == "message":
            entries.append(Entry(bid=bid, score=1, won=True, reason="the user's message does not compete"))
            continue
        obstacle = _too_weak(score, threshold, settings) or _no_room(bid, workspace, settings)
        if not obstacle:
            workspace.append(bid)
        reason = obstacle or _place(bid, workspace, settings)
        entries.append(Entry(bid=bid, score=round(score, 3), won=not obstacle, reason=reason))
    return entries


def _score(bid: Bid, rivals: Sequence[Bid], held: Sequence[Bid], habituation: Mapping[str, float]) -> float:
    doubt = 1 - bid.salience
    for ally in rivals:
        is_independent = ally.specialist != bid.specialist and not (ally.age or bid.age)
        if is_independent and not set(ally.sources).isdisjoint(bid.sources):
            doubt *= 1 - ally.salience / 2
    score = (1 - doubt) * bid.relevance * (1 + bid.urgency + bid.conflict)
    if bid.background:
        novelty = 1 - max((overlap(bid.text, other.text) for other in held), default=0)
        score *= novelty * (1 - habituation.get(bid.text, 0))
    return score


def _too_weak(score: float, threshold: float, settings: AttentionSettings) -> str | None:
    if score >= threshold:
        return None
    return "below the ignition threshold" if score < settings.ignition else "too weak under high load"


def _no_room(bid: Bid, workspace: Sequence[Bid], settings: AttentionSettings) -> str | None:
    if any(_repeats(bid, other) for other in workspace):
        return "already in the workspace"
    if bid.kind == "profile":  # it is in the prompt anyway
        return None
    rivals, places, tokens = _section(bid, workspace, settings)
    if len(rivals) >= places:
        return "the workspace is full"
    if bid.trust == "untrusted" and sum(other.trust == "untrusted" for other in rivals) >= settings.untrusted_items:
        return "enough untrusted items already"
    if sum(count_tokens(item.text) + LABEL_TOKENS for item in [*rivals, bid]) > tokens:
        return "too long for the room that is left"
    return None


def _repeats(bid: Bid, other: Bid) -> bool:
    is_part = bid.text in other.text and not set(bid.sources).isdisjoint(other.sources)
    return is_part or (other.text, other.speaker, other.time) == (bid.text, bid.speaker, bid.time)


def _section(bid: Bid, workspace: Sequence[Bid], settings: AttentionSettings) -> tuple[list[Bid], int, int]:
    """The items that a bid shares its room with, and that room's places and tokens. Preferences have their own."""
    if bid.kind == "preference":
        return [item for item in workspace if item.kind == "preference"], settings.preferences, settings.tokens // 2
    return [item for item in workspace if item.kind not in ("preference", "profile")], settings.items, settings.tokens


def _place(bid: Bid, workspace: Sequence[Bid], settings: AttentionSettings) -> str:
    if bid.kind == "profile":
        return "it is in the profile"
    seated, places, _ = _section(bid, workspace, settings)
    return f"{'preference' if bid.kind == 'preference' else 'place'} {len(seated)} of {places}"
