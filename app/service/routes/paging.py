"""Lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel

T = TypeVar("T")


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: int | None
    """The `offset` of the next page, if there is one."""


@dataclass(frozen=True)
class _Paging:
    limit: int
    offset: int

    @property
    def reach(self) -> int:
        """How many items must be read from the start of a list to fill this page and know of the next."""
        return self.offset + self.limit + 1

    def of(self, items: Sequence[T]) -> Page[T]:
        return self.from_offset(items[self.offset :])

    def from_offset(self, items: Sequence[T]) -> Page[T]:
        following = self.offset + self.limit if len(items) > self.limit else None
        return Page(items=list(items[: self.limit]), next=following)


async def _paging(
    limit: Annotated[int, Query(ge=1, le=500)] = 50, offset: Annotated[int, Query(ge=0, le=10**8)] = 0
) -> _Paging:
    return _Paging(limit, offset)


Paging = Annotated[_Paging, Depends(_paging)]
