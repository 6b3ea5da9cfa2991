"""Routes for standing rules."""

from fastapi import APIRouter

from wakeful.app.service.dependencies import Caller, Page, Paging
from wakeful.cognition.rules.verdicts import Rule
from wakeful.cognition.types.frozen import Frozen

router = APIRouter(prefix="/api", tags=["memory"])


class NewRule(Frozen):
    text: str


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
