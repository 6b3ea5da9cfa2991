"""The pages about facts: the profile, the list, and each fact's timeline."""

from collections.abc import Iterable
from itertools import groupby
from zoneinfo import available_timezones

from cachetools import cached
from fastapi import APIRouter, Response

from wakeful.app.mind import Mind
from wakeful.app.service.console.charts.plots import Period
from wakeful.app.service.console.frame import Frame
from wakeful.app.service.console.passages import Passage, passage
from wakeful.app.service.dependencies import Caller, Paging
from wakeful.cognition.attention import profile
from wakeful.cognition.language.words import fold
from wakeful.cognition.types.facts import Fact
from wakeful.graphs.cycle import prompts

router = APIRouter(prefix="/ui")
SOURCES_SHOWN = 5


@router.get("/profile")
def about_me(mind: Caller, frame: Frame) -> Response:
    stores, is_on = mind.runtime.stores(mind.user), mind.runtime.settings.facts.enabled
    chosen, left_out = stores.profile.among(mind.facts.list()) if is_on else ([], [])
    topics = [[*facts] for _, facts in groupby(chosen, lambda fact: stores.ledger.topic(fact.subject, fact.attribute))]
    return frame.show(
        "profile.html",
        heading=prompts.PROFILE,
        lines=[*zip(prompts.profile_items(profile.lines(chosen, mind.user)), topics, strict=True)],
        sources=_sources(mind, chosen, 1),
        left_out=len(left_out),
        is_on=is_on,
        zones=_zones(),
    )


@cached({})
def _zones() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))


@router.get("/facts")
def facts(mind: Caller, frame: Frame, paging: Paging, query: str = "", past: bool = False) -> Response:
    known, wanted = mind.facts.history() if past else mind.facts.list(), fold(query).split()
    page = paging.of([fact for fact in known if all(word in fold(str(fact)) for word in wanted)])
    return frame.show("facts.html", page=page, past=past, profile={fact.id for fact in mind.facts.profile()})


@router.get("/fact")
def timeline(mind: Caller, frame: Frame, paging: Paging, subject: str, attribute: str) -> Response:
    history = mind.facts.history(subject, attribute)
    page = paging.of(history[::-1])
    times = [frame.now, *(time for fact in history for time in (fact.since, fact.until) if time)]
    return frame.show(
        "fact.html",
        subject=subject,
        attribute=attribute,
        page=page,
        period=Period(min(times), max(times)),
        sources=_sources(mind, page.items, SOURCES_SHOWN),
    )


def _sources(mind: Mind, facts: Iterable[Fact], most: int) -> dict[int, list[Passage]]:
    """The latest sources of each fact, by its id."""
    return {fact.id: [passage(each, str(fact)) for each in mind.memory.get(fact.sources[-most:])] for fact in facts}
