"""The daily token cap. Tokens are reserved before a call and settled after, so that it holds across processes."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from wakeful.cognition.attention.self_state import LOW_BUDGET
from wakeful.cognition.types.errors import BudgetExceeded
from wakeful.cognition.types.frozen import Frozen
from wakeful.memory.db.schema import spending
from wakeful.memory.db.scope import Scope
from wakeful.memory.stores.state import State

SHORTEST_REPLY = 256
BACKGROUND_SHARE = 0.25
_BACKGROUND_SPENT = "background-spent"


class Spending(Frozen):
    day: date
    tokens: int
    background: int
    """The part of them that background work spent."""


@dataclass(frozen=True)
class Reservation:
    day: date
    prompt: int
    output: int
    """The most that the model may write."""


@dataclass(frozen=True)
class Budget:
    scope: Scope
    daily_tokens: int
    background: bool = False

    def for_background(self) -> "Budget":
        """The same budget, for work that nobody is waiting on. That may use only a share of it."""
        return replace(self, background=True)

    def spent(self) -> int:
        """The tokens spent or reserved on the user's local day."""
        return self._today()[0]

    def by_day(self, days: int) -> list[Spending]:
        first = self.scope.now().date() - timedelta(days=days - 1)
        rows = self.scope.db.rows(self.scope.select(spending).where(spending.c.day >= first))
        spent = {row.day: self.scope.typed(Spending, row) for row in rows}
        calendar = (first + timedelta(days=n) for n in range(days))
        return [spent.get(day) or Spending(day=day, tokens=0, background=0) for day in calendar]

    def share_left(self) -> float:
        return max(0.0, 1 - self.spent() / self.daily_tokens) if self.daily_tokens else 0.0

    def is_low(self) -> bool:
        """Whether so little is left that it is reserved for the user's own turns."""
        return self.share_left() <= LOW_BUDGET

    def note_background_spent(self, is_spent: bool = True) -> None:
        State(self.scope).set_value(_BACKGROUND_SPENT, is_spent and [str(self.scope.now().date()), self.daily_tokens])

    def is_background_half_spent(self) -> bool:
        return self._today()[1] >= self.daily_tokens * BACKGROUND_SHARE / 2

    def is_background_spent(self) -> bool:
        """Whether background work has been refused a call today, and the cap has not been raised since."""
        day, cap = State(self.scope).value(_BACKGROUND_SPENT) or (None, 0)
        return day == str(self.scope.now().date()) and self.daily_tokens <= cap

    def reserve(self, prompt: int, output: int) -> Reservation:
        """Reserve a prompt and up to `output` tokens for its reply."""
        with self.scope.db.transaction():
            spent, in_background = self._today()
            left = self.daily_tokens - spent
            if self.background:
                left = min(left, int(self.daily_tokens * BACKGROUND_SHARE) - in_background)
            if left < (needed := prompt + min(output, SHORTEST_REPLY)):
                raise BudgetExceeded(
                    f"This call needs {needed:,} tokens, and {max(left, 0):,} of today's {self.daily_tokens:,} are left"
                    f"{' for background work' * self.background}. Wait until tomorrow, or raise WAKEFUL_DAILY_TOKENS."
                )
            reservation = Reservation(self.scope.now().date(), prompt, min(output, left - prompt))
            self._add(reservation.day, reservation.prompt + reservation.output)
        return reservation

    def settle(self, reservation: Reservation, used: int) -> None:
        with self.scope.db.transaction(durable=False):  # the reservation is on disk, and stands if this is lost
            self._add(reservation.day, used - reservation.prompt - reservation.output)

    def _today(self) -> tuple[int, int]:
        row = self.scope.db.row(self.scope.select(spending).where(spending.c.day == self.scope.now().date()))
        return (row.tokens, row.background) if row else (0, 0)

    def _add(self, day: date, tokens: int) -> None:
        self.scope.put(spending, {"day": day, "tokens": tokens, "background": tokens * self.background}, summing=True)
