"""Records, facts, entities, skills and rules."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from wakeful.app.service.auth import Caller
from wakeful.app.service.routes.paging import Page, Paging
from wakeful.cognition.rules.verdicts import Rule
from wakeful.cognition.types.facts import Fact
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.records import Hit
from wakeful.cognition.types.skills import Skill
from wakeful.cognition.types.trust import Trust
from wakeful.memory.entity_graph.entities import Neighbour
from wakeful.memory.memory import MAX_HITS, Ingested
from wakeful.memory.stores.facts import Value

router = APIRouter(prefix="/api", tags=["memory"])
Time = Annotated[str | None, Query(description="A date or time in ISO 8601. With no zone, it is in the user's.")]


class NewRecord(Frozen):
    text: str
    id: str | None = None
    speaker: str | None = None
    time: str | None = None
    thread: str | None = None
    trust: Trust | None = None
    source: str = "ingest"


class FactChange(Frozen):
    subject: str
    attribute: str
    value: Value | None = None
    change: Literal["set", "add", "end"] = Field("set", description="The only value, one of many, or no longer so.")
    since: str | None = None
    trust: Trust = "user"


class NewRule(Frozen):
    text: str


@router.get("/recall")
def recall(
    query: str,
    mind: Caller,
    paging: Paging,
    since: Time = None,
    until: Time = None,
    speaker: str | None = None,
    thread: str | None = None,
    trust: Trust | None = None,
) -> Page[Hit]:
    """The records that best answer the query, with what each signal gave. It calls no model."""
    k = min(paging.reach, MAX_HITS)
    return paging.of(
        mind.memory.recall(query, k, since=since, until=until, speaker=speaker, thread=thread, trust=trust)
    )


@router.post("/records")
def ingest(records: list[NewRecord], mind: Caller) -> Ingested:
    """Store records. A repeated id is harmless."""
    return mind.memory.ingest(map(dict, records))


@router.get("/facts")
def list_facts(
    mind: Caller, paging: Paging, subject: str | None = None, attribute: str | None = None, as_of: Time = None
) -> Page[Fact]:
    """What held at a time, by default now."""
    if attribute is None:
        return paging.of(mind.facts.list(subject, as_of))
    return paging.of(mind.facts.get(subject or "", attribute, as_of))


@router.get("/facts/history")
def fact_history(mind: Caller, paging: Paging, subject: str | None = None, attribute: str | None = None) -> Page[Fact]:
    """Every value, oldest first."""
    return paging.of(mind.facts.history(subject, attribute))


@router.post("/facts")
def change_fact(fact: FactChange, mind: Caller) -> list[Fact]:
    """State or correct a fact. Returns the values that hold now."""
    changed: list[Fact] = getattr(mind.facts, fact.change)(**fact.model_dump(exclude={"change"}))
    return changed


@router.get("/entities")
def list_neighbours(name: str, mind: Caller, paging: Paging) -> Page[Neighbour]:
    """The entities that are linked to one, strongest first."""
    return paging.of(mind.entities.neighbours(name, min(paging.reach, 1000)))


@router.get("/skills")
def list_skills(mind: Caller, paging: Paging) -> Page[Skill]:
    return paging.of(mind.skills.list())


@router.get("/rules")
def list_rules(mind: Caller, paging: Paging) -> Page[Rule]:
    return paging.of(mind.rules.list())


@router.post("/rules", status_code=201)
def add_rule(rule: NewRule, mind: Caller) -> Rule:
    """Add a standing rule. Its checks are read from its words."""
    return mind.rules.add(rule.text)


@router.delete("/rules/{rule}", status_code=204)
def remove_rule(rule: str, mind: Caller) -> None:
    mind.rules.remove(rule)
