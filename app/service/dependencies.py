"""What routes and pages take as parameters: the caller's mind, the service, and pagination."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar, cast

from fastapi import Depends, Query, Request
from pydantic import BaseModel

from wakeful.app.mind import Mind
from wakeful.app.service.lifespan import Service

T = TypeVar("T")


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: int | None
    """The `offset` of the next page, if there is one."""


@dataclass(frozen=True)
class Pagination:
    limit: Annotated[int, Query(ge=1, le=500)] = 50
    offset: Annotated[int, Query(ge=0, le=10**8)] = 0

    @property
    def needed(self) -> int:
        """How many items to read from the start of a list, to fill this page and tell whether there is another."""
        return self.offset + self.limit + 1

    def of(self, items: Sequence[T]) -> Page[T]:
        """This page of a list that was read from its start."""
        return self.from_offset(items[self.offset :])

    def from_offset(self, items: Sequence[T]) -> Page[T]:
        following = self.offset + self.limit if len(items) > self.limit else None
        return Page(items=list(items[: self.limit]), next=following)


# These two are async so that FastAPI does not hand them to a thread.
async def _mind(request: Request) -> Mind:
    return cast(Mind, request.state.mind)  # set by `Access.admit`


async def _service(request: Request) -> Service:
    return cast(Service, request.app.state.service)


Paging = Annotated[Pagination, Depends(Pagination)]
Caller = Annotated[Mind, Depends(_mind)]
CurrentService = Annotated[Service, Depends(_service)]
Time = Annotated[str | None, Query(description="A date or time in ISO 8601. With no zone, it is in the user's.")]
