"""Timers, and the notices that they become."""

from datetime import datetime, timedelta
from typing import Literal

from wakeful.cognition.language.statements import reports
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.schedules import Schedule
from wakeful.cognition.types.trust import Trust

LATE_AFTER = timedelta(minutes=5)


class Timer(Frozen):
    id: str
    text: str
    due: datetime | None
    """None for a dead-man timer that has fired, until the awaited thing happens again."""
    cron: str | None
    every: timedelta | None
    unless: str | None
    """What a dead-man timer waits for. Each time that happens, it is due `every` later, or with no `every` it ends."""
    thread: str
    trust: Trust = "user"
    """That of whoever set it, or "untrusted" if its words may have come from outside text."""

    @property
    def without_outside_text(self) -> "Timer":
        """As a prompt may show it without tainting the turn."""
        return self.model_copy(update={"text": "(words from outside text)"}) if self.trust == "untrusted" else self

    def awaits(self, text: str) -> bool:
        """Whether the text says that the awaited thing has happened."""
        return reports(text, self.unless or "")

    def __str__(self) -> str:
        when = f"{self.due:%a %Y-%m-%d %H:%M} ({self.due.tzinfo})" if self.due else "fired"
        if self.unless:
            return f'{self.text}: {when}, unless "{self.unless}"'
        again = f", then {repeats}" if (repeats := Schedule(cron=self.cron, every=self.every).describe()) else ""
        return f"{self.text}: {when}{again}"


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
