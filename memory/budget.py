"""The daily token cap. Tokens are reserved before a call and settled after, so that it holds across processes."""

from dataclasses import dataclass
from datetime import date

from wakeful.cognition.errors import BudgetExceeded
from wakeful.memory.schema import spending
from wakeful.memory.scope import Scope

SHORTEST_REPLY = 256


@dataclass(frozen=True)
class Reservation:
    day: date
    prompt: int
    output: int
    """The most that the model may write."""


class Budget:
    def __init__(self, scope: Scope, daily_tokens: int) -> None:
        self._scope = scope
        self.daily_tokens = daily_tokens

    def spent(self) -> int:
        """The tokens spent or reserved on the user's local day."""
        today = self._scope.select(spending, spending.c.tokens).where(spending.c.day == self._scope.now().date())
        return self._scope.db.value(today) or 0

    def share_left(self) -> float:
        return max(0.0, 1 - self.spent() / self.daily_tokens) if self.daily_tokens else 0.0

    def reserve(self, prompt: int, output: int) -> Reservation:
        """Reserve a prompt and up to `output` tokens for its reply."""
        with self._scope.db.transaction():
            left = self.daily_tokens - self.spent()
            if left < (needed := prompt + min(output, SHORTEST_REPLY)):
                raise BudgetExceeded(
                    f"This call needs {needed:,} tokens, and {max(left, 0):,} of today's {self.daily_tokens:,} are "
                    "left. Wait until tomorrow, or raise WAKEFUL_DAILY_TOKENS."
                )
            reservation = Reservation(self._scope.now().date(), prompt, min(output, left - prompt))
            self._add(reservation.day, reservation.prompt + reservation.output)
        return reservation

    def settle(self, reservation: Reservation, used: int) -> None:
        self._add(reservation.day, used - reservation.prompt - reservation.output)

    def _add(self, day: date, tokens: int) -> None:
        self._scope.put(spending, {"day": day, "tokens": tokens}, summing=True)
