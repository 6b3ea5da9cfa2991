"""The checks that `wakeful doctor` runs."""

from collections.abc import Iterator
from typing import Literal

from wakeful.app.addresses import configured_problems
from wakeful.app.channels.registry import link_to, open_channels
from wakeful.app.mind import Mind
from wakeful.app.model_check import ModelCheck, check_model, context_on_server, context_problems
from wakeful.cognition.types.errors import WakefulError, explain
from wakeful.cognition.types.frozen import Frozen
from wakeful.graphs.heartbeat.sensors import check_sensor
from wakeful.memory.recall.embedders import EmbedderUnavailable
from wakeful.memory.recall.local_embedder import LocalEmbedder
from wakeful.tools.sensors.base import AnySensor


class Finding(Frozen):
    part: str
    status: Literal["ok", "warning", "failed"]
    detail: str


def examine(mind: Mind, *, call: bool) -> list[Finding]:
    """Check each part of the mind. With `call`, the model is called too, which costs tokens."""
    stores = mind.runtime.stores(mind.user)
    integrity, corpus, budget = mind.runtime.home.db.integrity(), stores.keywords.corpus(), stores.budget
    return [
        Finding(part="home", status="ok", detail=f"{mind.home}, user {mind.user}, zone {mind.timezone}"),
        Finding(part="store", status="ok", detail=f"sound, with {corpus.records if corpus else 0:,} records to recall")
        if integrity == "ok"
        else Finding(part="store", status="failed", detail=integrity),
        *_servers(mind),
        _embedder(mind),
        *_model(mind, call),
        *_channels(mind),
        *(_sensor(sensor, mind) for sensor in mind.sensors.built()),
        *(
            Finding(part="notices", status="failed", detail=str(problem))
            for problem in configured_problems(mind.runtime.settings.notices)
        ),
        *(Finding(part="tools", status="warning", detail=problem) for problem in mind.runtime.connect_tools()),
        *(
            Finding(part="journal", status="warning", detail=f"unknown outcome: {action.call}")
            for action in mind.actions.unknown()
        ),
        Finding(
            part="budget",
            status="warning" if budget.is_low() else "ok",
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


def _sensor(sensor: AnySensor, mind: Mind) -> Finding:
    try:
        found = check_sensor(sensor, mind.runtime.dependencies(mind.user))
    except Exception as error:  # noqa: BLE001 (a boundary: it is the finding)
        return Finding(part="sensor", status="failed", detail=f"{sensor.name}: {explain(error)}")
    return Finding(part="sensor", status="ok", detail=f"{sensor.name}: {found}")


def _channels(mind: Mind) -> Iterator[Finding]:
    try:
        for channel in open_channels(mind.runtime.settings.telegram):
            paired = sum(pairing.channel == channel.name for pairing in mind.pairings.list())
            yield Finding(part="channel", status="ok", detail=f"{link_to(channel)}, paired chats: {paired}")
    except WakefulError as error:
        yield Finding(part="channel", status="failed", detail=str(error))


def _embedder(mind: Mind) -> Finding:
    embedding = mind.runtime.home.embedding
    try:
        embedder, probe = embedding.loaded()
        is_multilingual = embedding.calibration().multilingual
    except EmbedderUnavailable as error:
        return Finding(part="embedder", status="warning", detail=f"recall runs on keywords only: {error}")
    weights = f" ({embedder.weights})" if isinstance(embedder, LocalEmbedder) else ""
    reads = "multilingual" if is_multilingual else "English. For other languages: wakeful init --embedder multilingual"
    return Finding(part="embedder", status="ok", detail=f"{embedding.name}{weights}, {len(probe)} dimensions, {reads}")


def _model(mind: Mind, call: bool) -> list[Finding]:
    if not mind.runtime.has_model:
        none = "none, so replies only quote memory. Run `wakeful init`"
        return [Finding(part="model", status="warning", detail=none)]
    gateway = mind.runtime.gateway
    try:
        check = check_model(mind) if call else ModelCheck(f"{gateway.describe('act')}; not called (--call does)", [])
    except WakefulError as error:
        return [Finding(part="model", status="failed", detail=str(error))]
    served = context_on_server(mind.runtime.settings)
    problems = [*check.problems, *(context_problems(served, gateway.context("act")) if served else [])]
    warnings = [Finding(part="model", status="warning", detail=problem) for problem in problems]
    return [Finding(part="model", status="ok", detail=check.summary), *warnings]
