"""Routes for facts, and for the entities and skills that are learned with them."""

from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from wakeful.app.service.dependencies import Caller, Page, Paging, Time
from wakeful.cognition.types.erasure import Receipt
from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.skills import Skill
from wakeful.cognition.types.trust import Trust
from wakeful.memory.entity_graph.entities import Neighbour
from wakeful.memory.stores.facts import Facts, Value

router = APIRouter(prefix="/api", tags=["memory"])


class Topic(Frozen):
    subject: str
    attribute: str


class FactChange(Topic):
    value: Value | None = None
    change: Literal["set", "add", "end"] = Field("set", description="The only value, one of many, or no longer so.")
    since: str | None = None
    trust: Trust = "user"

    def apply(self, facts: Facts) -> list[Fact]:
        """Make the change, and return the attribute's current values."""
        current: list[Fact] = getattr(facts, self.change)(**self.model_dump(exclude={"change"}))
        return current


@router.get("/facts")
def list_facts(
    mind: Caller, paging: Paging, subject: str | None = None, attribute: str | None = None, as_of: Time = None
) -> Page[Fact]:
    """The facts that were true at a time, by default now."""
    if attribute is None:
        return paging.of(mind.facts.list(subject, as_of))
    return paging.of(mind.facts.get(subject or "", attribute, as_of))


@router.get("/facts/history")
def fact_history(mind: Caller, paging: Paging, subject: str | None = None, attribute: str | None = None) -> Page[Fact]:
    """Every value, oldest first."""
    return paging.of(mind.facts.history(subject, attribute))


@router.post("/facts")
def change_fact(fact: FactChange, mind: Caller) -> list[Fact]:
    """State or correct a fact. Returns the current values."""
    return fact.apply(mind.facts)


@router.post("/facts/undo")
def undo_fact(topic: Topic, mind: Caller) -> list[Fact]:
    """Undo the attribute's last change. Returns the current values."""
    return mind.facts.undo(topic.subject, topic.attribute)


@router.post("/facts/forget")
def forget_fact(topic: Topic, mind: Caller, dry_run: bool = False) -> Receipt:
    """Erase every value of the attribute for good, with the sentences that stated them."""
    return mind.facts.forget(topic.subject, topic.attribute, dry_run=dry_run)


@router.get("/profile")
def profile(mind: Caller, paging: Paging) -> Page[Fact]:
    """The facts that are in every prompt."""
    return paging.of(mind.facts.profile())


@router.post("/profile/pin")
def pin_fact(topic: Topic, mind: Caller) -> list[Fact]:
    """Put a fact first in the profile. Returns its current values."""
    return mind.facts.pin(topic.subject, topic.attribute)


@router.post("/profile/unpin")
def unpin_fact(topic: Topic, mind: Caller) -> list[Fact]:
    return mind.facts.unpin(topic.subject, topic.attribute)


@router.get("/entities")
def list_neighbours(name: str, mind: Caller, paging: Paging) -> Page[Neighbour]:
    """The entities that are linked to one, strongest first."""
    return paging.of(mind.entities.neighbours(name, min(paging.needed, 1000)))


@router.get("/skills")
def list_skills(mind: Caller, paging: Paging) -> Page[Skill]:
    return paging.of(mind.skills.list())
