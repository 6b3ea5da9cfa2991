"""Timers, the runs of those that are jobs, and the notices that they become."""

from datetime import datetime, timedelta
from typing import Literal

from wakeful.cognition.language.statements import reports
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.limits import clip
from wakeful.cognition.types.trust import Trust

LATE_AFTER = timedelta(minutes=5)
ALREADY_SET = "It was already set, so no second one was added."


class Timer(Frozen):
    id: str
    text: str
    due: datetime | None
    """None while it is paused, while a job has its last run, and for a dead-man timer that has fired."""
    cron: str | None
    every: timedelta | None
    unless: str | None
    """What a dead-man timer waits for. Each time that happens, it is due `every` later, or with no `every` it ends."""
    thread: str
    trust: Trust = "user"
    """The trust of whoever set it, or "untrusted" if its words may have come from outside text."""
    rrule: str | None = None
    repeats: str = ""
    """How it repeats, in words. Empty if it does not."""
    run: bool = False
    """It is a job: its text is an instruction for the model, and the reply is the notice."""
    paused: bool = False
    warnings: tuple[str, ...] = ()
    """For the caller that has just set it. They are not stored."""

    @property
    def confirmation(self) -> str:
        """What to tell whoever has just set it."""
        state = "was already set" if ALREADY_SET in self.warnings else "is set"
        return f"{'Job' if self.run else 'Reminder'} {self.id} {state}. {self}"

    @property
    def without_outside_text(self) -> "Timer":
        """A copy with any untrusted text hidden, which a prompt can show without tainting the turn."""
        return self.model_copy(update={"text": "(words from outside text)"}) if self.trust == "untrusted" else self

    @property
    def why_not_due(self) -> str:
        return "paused" if self.paused else "fired" if self.unless else "on its last run"

    def line(self, tokens: int) -> str:
        """For a list in a prompt: its id, at most so much of its text, and its whole schedule."""
        return f"{self.id} {self.model_copy(update={'text': clip(self.text, tokens)})}"

    def awaits(self, text: str) -> bool:
        """Whether the text says that the awaited thing has happened."""
        return reports(text, self.unless or "")

    def __str__(self) -> str:
        when = f"{self.due:%a %Y-%m-%d %H:%M} ({self.due.tzinfo})" if self.due else self.why_not_due
        again = f', unless "{self.unless}"' if self.unless else f", then {self.repeats}" * bool(self.repeats)
        return f"{self.text}{' (job)' * self.run}: {when}{again}"


class Run(Frozen):
    """A run of a job that is due and has not finished."""

    job: str
    episode: str
    """Its id is chosen beforehand, so every try goes on with the same episode, and no tool call runs twice."""
    thread: str
    """Where its notices go."""
    due: datetime
    next_try: datetime | None
    """None while background work is paused."""
    tries: int


NoticeKind = Literal["reminder", "message", "question", "insight", "alarm"]


class Notice(Frozen):
    id: str
    text: str
    late: bool
    kind: NoticeKind
    time: datetime
    trust: Trust
    seen: bool

    def __str__(self) -> str:
        marks = " (late)" * self.late + " (untrusted)" * (self.trust == "untrusted")
        return f"{self.kind.capitalize()}{marks}: {self.text}"
