"""Finds the background work that is due: sleep, unfinished turns, goals, conflicts and unanswered questions."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from wakeful.cognition.types.clocks import is_misdated
from wakeful.cognition.types.conflicts import Conflict
from wakeful.cognition.types.errors import NotFound
from wakeful.cognition.types.goals import Errand, Goal
from wakeful.cognition.types.limits import clip
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.sleep.schedule import SLEEP_PAUSE, has_backlog, last_night, last_slept
from wakeful.memory.home import Stores
from wakeful.memory.stores.episodes import Episodes, StoredEpisode
from wakeful.memory.stores.state import State

FOLLOW_UP = timedelta(days=1)
REVIEW = timedelta(days=7)


def errands(deps: Dependencies, *, autonomous: bool) -> Iterator[Errand]:
    """The work that is due.

    It is a generator, so that `any` stops at the first. Goals and follow-ups need `autonomous`.
    """
    yield from _sleep(deps)
    if deps.has_model:
        yield from _commitments(deps)
        if autonomous:
            yield from _goals(deps)
            yield from _conflicts(deps.stores.conflicts.list(), deps.stores.state)
            yield from _questions(deps)


def is_idle(deps: Dependencies) -> bool:
    return not (since := idle_from(deps)) or since <= deps.stores.scope.now()


def idle_from(deps: Dependencies) -> datetime | None:
    """The time from which the user counts as away. None if they have had no turn, or its time is in the future."""
    last = deps.stores.episodes.last_turn()
    if not last or is_misdated(last.time, deps.stores.scope.now()):
        return None
    return last.time + timedelta(minutes=deps.settings.heartbeat.idle_minutes)


def begun_since(since: datetime, stores: Stores) -> list[datetime]:
    """The times of the episodes that count towards the hourly cap."""
    now = stores.scope.now()
    return [time for time in stores.episodes.unasked_since(since) if not is_misdated(time, now)]


def cut_short(deps: Dependencies) -> Iterator[StoredEpisode]:
    """The interrupted episodes, except jobs (which retry by themselves) and those waiting for an approval or a host."""
    for stored in deps.stores.episodes.unfinished():
        if not (
            stored.job or deps.stores.approvals.pending_calls(stored.id) or deps.stores.episodes.is_hosted(stored.id)
        ):
            yield stored


def _commitments(deps: Dependencies) -> Iterator[Errand]:
    """The interrupted episodes that no process is running, and whose tools this process has."""
    stores = deps.stores
    for stored in cut_short(deps):
        planned = [call for plan in stores.journal.plans(stored.id)[-1:] for call in plan.calls]
        known = {tool.name for tool in deps.toolbox.describe()}
        if all(call.name in known for call in planned) and not stores.is_busy(stored.thread):
            yield Errand("keep commitments", stored.id, "", stores.episodes.message(stored.id).time, priority=1)


def _goals(deps: Dependencies) -> Iterator[Errand]:
    stores, now = deps.stores, deps.stores.scope.now()
    if not deps.settings.goals.enabled:
        return
    if not (active := [goal for goal in stores.goals.open() if goal.status == "active"]):
        return
    in_hand = {stored.goal for stored in stores.episodes.unfinished()}
    for goal in active:
        if goal.due <= now and goal.id not in in_hand:
            text = f"Work on this goal: {goal.text}"
            yield Errand("pursue goals", goal.id, text, goal.due, goal.priority, fresh=not goal.worked, goal=goal.id)
    yield from _review(active, stores.state, now)


def _review(active: Sequence[Goal], state: State, now: datetime) -> Iterator[Errand]:
    """A weekly review of the goals, if at least two have been worked on, and one of them since the last review."""
    worked = [goal.worked for goal in active if goal.worked]
    if len(worked) < 2:
        return
    if not (reviewed := state.time("reviewed")):
        state.set_time("reviewed", now)
    elif now - reviewed >= REVIEW and max(worked) > reviewed:
        listing = "\n".join(f"{goal.id}: {goal.text}" for goal in active)
        yield Errand("pursue goals", "review", f"Review your goals with review_goals.\n{listing}", reviewed + REVIEW, 0)


def _conflicts(conflicts: Sequence[Conflict], state: State) -> Iterator[Errand]:
    """Raise each disputed fact once. Tool conflicts are skipped, since they clear when the tool next works."""
    for conflict in conflicts:
        if conflict.id.startswith("fact:") and not state.is_marked(f"raised:{conflict.id}"):
            text = f"Settle this conflict, or ask the user to: {conflict.text}"
            yield Errand("resolve conflicts", conflict.id, text, conflict.time)


def _questions(deps: Dependencies) -> Iterator[Errand]:
    stores = deps.stores
    last = stores.episodes.last_turn()
    if not last or not last.episode or stores.scope.now() - last.time < FOLLOW_UP:
        return
    if stores.state.is_marked(f"raised:{last.episode}") or not (reply := stores.episodes.reply(last.episode)):
        return
    if reply.outcome == "asked" and _was_untainted(last.episode, stores.episodes):
        text = f"The user has not answered your question. Follow it up if it still matters: {clip(reply.text, 200)}"
        yield Errand("follow up questions", last.episode, text, last.time + FOLLOW_UP)


def _was_untainted(episode: str, episodes: Episodes) -> bool:
    try:
        return not episodes.trace(episode).tainted
    except NotFound:  # its trace is gone, so nothing vouches for it
        return False


def _sleep(deps: Dependencies) -> Iterator[Errand]:
    """Sleep is due each night, and sooner if many records are unread. It waits until the user is away."""
    stores, now = deps.stores, deps.stores.scope.now()
    if not (since := last_slept(stores)):
        return
    night = last_night(now, deps.settings.heartbeat.sleep_hour)
    if (since < night or (now - since >= SLEEP_PAUSE and has_backlog(deps))) and is_idle(deps):
        yield Errand("tidy memory", "sleep", "", max(night, since), 0)
