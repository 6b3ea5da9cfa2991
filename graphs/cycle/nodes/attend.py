"""Appraise and attend: gather the specialists' bids, and hold the auction."""

import logging

from wakeful.cognition.attention.auction import Bid, auction
from wakeful.cognition.types.errors import StoreError, explain
from wakeful.cognition.types.limits import storable
from wakeful.cognition.types.trace import Pass
from wakeful.graphs.cycle.episode import Episode, Seat
from wakeful.graphs.faculties import Faculties
from wakeful.graphs.specialists.view import View

log = logging.getLogger("wakeful")


def appraise(episode: Episode, faculties: Faculties) -> None:
    """Ask each specialist for bids. One that fails is traced and skipped."""
    stores = faculties.stores
    view = View(episode, stores, faculties.settings)
    for specialist in faculties.specialists:
        name = getattr(specialist, "__name__", type(specialist).__name__)
        try:
            episode.bids += [_signed(bid, name, faculties) for bid in specialist(view) or ()]
        except StoreError:
            raise
        except Exception as error:  # a boundary: one specialist must not end the turn
            log.debug("The specialist %s failed.", name, exc_info=True)
            episode.failures[name] = storable(f"{type(error).__name__}: {explain(error)}")
            episode.trace.warn(f"The specialist {name} failed and was skipped: {episode.failures[name]}")


def attend(episode: Episode, faculties: Faculties) -> None:
    """Fill the places in the workspace that are free."""
    settings, state, trace = faculties.settings, faculties.stores.state, episode.trace
    number = len(trace.passes)
    seats = [seat for seat in episode.workspace if number - seat.since < settings.attention.stay]
    room = settings.attention.tokens
    if faculties.responder.is_model:
        room = min(room, faculties.gateway.context("act") // 5)
    bids = _for_events(episode.bids) if episode.is_about_events else episode.bids
    entries = auction(
        bids,
        held=[seat.bid for seat in seats],
        habituation=state.habituation(bid.text for bid in episode.bids if bid.background),
        load=trace.self_state.load if settings.self_state.enabled else 0,
        settings=settings.attention.model_copy(update={"tokens": room}),
    )
    winners = [entry.bid for entry in entries if entry.won and entry.bid.kind != "message"]
    state.habituate(bid.text for bid in winners if bid.background)
    if not trace.passes:
        trace.self_state = trace.self_state.attending(entries)
    trace.passes.append(Pass(entries=tuple(entries), failures=episode.failures))
    episode.workspace = [*seats, *(Seat(bid=bid, since=number) for bid in winners)]
    episode.bids, episode.failures = [], {}


def _for_events(bids: list[Bid]) -> list[Bid]:
    """The events must ignite by themselves, and what they bring to mind must not crowd them out."""
    recalled = {"relevance": 0.45}
    return [bid.model_copy(update=recalled) if bid.kind == "memory" else bid for bid in bids if bid.kind != "message"]


def _signed(bid: Bid, name: str, faculties: Faculties) -> Bid:
    if not isinstance(bid, Bid):
        raise TypeError(f"a specialist gives Bid objects, not {type(bid).__name__}")
    time = bid.time and faculties.stores.scope.local(bid.time)
    return bid.model_copy(update={"specialist": name, "text": storable(bid.text), "time": time})
