"""The turns that this process is running, so that cancelling one stops its model call at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from wakeful.tools.threads import Stop


@dataclass(eq=False)
class RunningTurn:
    user: str
    episode: str
    shown: str = ""
    """The part of the reply that has been streamed so far."""
    stop: Stop = field(default_factory=Stop)


class RunningTurns:
    def __init__(self) -> None:
        self._turns: set[RunningTurn] = set()

    @contextmanager
    def including(self, turn: RunningTurn) -> Iterator[None]:
        self._turns.add(turn)
        try:
            yield
        finally:
            self._turns.discard(turn)

    def of(self, user: str, episode: str) -> list[RunningTurn]:
        """The turns that run this episode. There are several if a retry is waiting for the first try to end."""
        return [turn for turn in self._turns.copy() if (turn.user, turn.episode) == (user, episode)]

    def shown(self, user: str, episode: str) -> str:
        return max((turn.shown for turn in self.of(user, episode)), key=len, default="")
