"""Examines a mind's parts, for `wakeful doctor` and `wakeful init`."""

from collections.abc import Iterator
from typing import Literal

from langchain_core.messages import HumanMessage

from wakeful.app.mind import Mind
from wakeful.cognition.attention.self_state import LOW_BUDGET
from wakeful.cognition.types.errors import WakefulError
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.trace import Trace
from wakeful.graphs.llm.request import Request
from wakeful.memory.recall.embedders import EmbedderUnavailable


class Finding(Frozen):
    part: str
    status: Literal["ok", "warning", "failed"]
    detail: str


def prove_model(mind: Mind) -> str:
    """Make one small call, with the tools offered, and say how it went. Nothing is stored but its cost."""
    runtime = mind.runtime
    trace = Trace(episode="", thread="", time=runtime.now(), message="")
    request = Request("act", "Be brief.", [HumanMessage("Say hello.")], tools=runtime.toolbox.schemas())
    runtime.gateway.call(request, runtime.stores(mind.user).budget, trace)
    return " ".join([f"{trace.calls[-1].model} answered, in {trace.tokens:,} tokens.", *trace.warnings])


def examine(mind: Mind, *, call: bool) -> list[Finding]:
    stores = mind.runtime.stores(mind.user)
    integrity, corpus, budget = mind.runtime.home.db.integrity(), stores.listings.corpus(), stores.budget
    return [
        Finding(part="home", status="ok", detail=f"{mind.home}, user {mind.user}, zone {mind.runtime.home.zone}"),
        Finding(part="store", status="ok", detail=f"sound, with {corpus.records if corpus else 0:,} records to recall")
        if integrity == "ok"
        else Finding(part="store", status="failed", detail=integrity),
        *_servers(mind),
        _embedder(mind),
        _model(mind, call),
        *(Finding(part="tools", status="warning", detail=problem) for problem in mind.runtime.connect_tools()),
        *(
            Finding(part="journal", status="warning", detail=f"unknown outcome: {action.call}")
            for action in mind.actions.unknown()
        ),
        Finding(
            part="budget",
            status="ok" if budget.share_left() > LOW_BUDGET else "warning",
            detail=f"{budget.spent():,} of today's {budget.daily_tokens:,} tokens spent",
        ),
    ]


def _servers(mind: Mind) -> Iterator[Finding]:
    settings = mind.runtime.settings
    if settings.database_url:
        yield Finding(part="postgres", status="ok", detail="answers. Wakeful makes no backups of it: use pg_dump")
    if fault := mind.runtime.home.index.fault():
        yield Finding(part="index", status="warning", detail=f"recall scans the store, since {fault}")
    elif settings.chroma_url:
        yield Finding(part="index", status="ok", detail="the Chroma server answers")


def _embedder(mind: Mind) -> Finding:
    embedding = mind.runtime.home.embedding
    try:
        _, probe = embedding.loaded()
    except EmbedderUnavailable as error:
        return Finding(part="embedder", status="warning", detail=f"recall runs on keywords only: {error}")
    return Finding(part="embedder", status="ok", detail=f"{embedding.name}, {len(probe)} dimensions")


def _model(mind: Mind, call: bool) -> Finding:
    if not mind.runtime.has_model:
        return Finding(part="model", status="warning", detail="none, so replies only quote memory. Run `wakeful init`")
    try:
        detail = prove_model(mind) if call else f"{mind.runtime.gateway.describe('act')}; not called (--call does)"
    except WakefulError as error:
        return Finding(part="model", status="failed", detail=str(error))
    return Finding(part="model", status="ok", detail=detail)
