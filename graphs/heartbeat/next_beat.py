"""Works out when a user next needs a heartbeat.

After a heartbeat that changed nothing, the next would also change nothing, until the user's data changes or one of the
times computed here passes. So if you make the heartbeat compare something with the clock, yield that time here too.
Reminders are not included, since the agenda has a separate index for them.
"""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta

from wakeful.cognition.types.clocks import is_misdated
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.heartbeat.beat import Wiring
from wakeful.graphs.heartbeat.errands import FOLLOW_UP, REVIEW, begun_since, cut_short, idle_from
from wakeful.graphs.heartbeat.sensors import next_poll
from wakeful.graphs.heartbeat.thoughts import has_news
from wakeful.graphs.pause import is_paused
from wakeful.graphs.sleep.schedule import SLEEP_PAUSE, has_backlog, last_night, last_slept, note_slept
from wakeful.memory.maintenance.retention import next_pruning
from wakeful.memory.stores.outages import RESTING_UNTIL
from wakeful.memory.stores.replay import LANES

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
FADING = timedelta(days=6)
"""With nothing else to do, sleep runs weekly to fade facts and links. Fading depends on time, not on runs."""

Times = Iterator[datetime | None]


def next_beat(deps: Dependencies, wiring: Wiring, began: datetime) -> datetime | None:
    """The first time after a heartbeat `began` at which another could find work. None if that is never."""
    times = filter(None, _times(deps, wiring, deps.stores.scope.local(began)))
    # Both folds, since a wall time comes twice in the night when the clocks go back.
    instants = (each.replace(fold=fold).astimezone(UTC) for each in times for fold in (0, 1))
    return min((instant for instant in instants if instant > began), default=None)


def skip_empty_nights(deps: Dependencies) -> None:
    """Mark past nights that had nothing to do as slept, so that today's new records wait for tonight's sleep."""
    now, slept = deps.stores.scope.now(), last_slept(deps.stores)
    night = last_night(now, deps.settings.heartbeat.sleep_hour)
    if slept and slept < night and ((needed := _next_sleep(deps, slept)) is None or needed > now):
        note_slept(deps.stores, night)


def _times(deps: Dependencies, wiring: Wiring, now: datetime) -> Times:
    stores, settings = deps.stores, deps.settings
    yield from stores.jobs.times()
    if wiring.notices.targets:
        yield from stores.outbox.next_tries()
    if not settings.heartbeat.enabled or is_paused(stores):
        return
    soon = now.astimezone(UTC) + timedelta(seconds=settings.heartbeat.seconds)
    for sensor in wiring.sensors if settings.sensors.enabled else ():
        yield next_poll(sensor, stores.state) or soon
    yield from _ends_of_holds(deps, now)
    yield from _goals(deps)
    yield from _idle_work(deps)
    if stores.thoughts.latest(1, to_tell=True):
        yield _next(settings.thoughts.quiet_until, now)


def _ends_of_holds(deps: Dependencies, now: datetime) -> Times:
    """The times at which held work may resume: after a back-off, a spent budget, confusion or the hourly cap."""
    stores = deps.stores
    yield stores.state.planned_time(RESTING_UNTIL)
    if deps.has_model and any(cut_short(deps)):  # its tools are not here, but their server may come back
        yield now + HOUR
    if stores.state.time("alarm:budget") or stores.budget.is_background_spent():
        yield _next(time(0), now)
    if (confused := stores.state.time("alarm:confusion")) and now < confused + DAY + HOUR:
        yield from (confused + HOUR * hours for hours in range(1, 25))  # it also clears as failures grow old
    if len(begun := begun_since(now - 2 * HOUR, stores)) >= deps.settings.heartbeat.episodes_per_hour:
        yield from (each + HOUR for each in begun)


def _goals(deps: Dependencies) -> Times:
    stores = deps.stores
    yield (touched := stores.tasks.longest_untouched()) and touched + timedelta(days=deps.settings.goals.stale_days)
    if deps.has_model and (active := [goal for goal in stores.goals.open() if goal.status == "active"]):
        yield from (goal.due for goal in active)
        yield (reviewed := stores.state.time("reviewed")) and reviewed + REVIEW


def _idle_work(deps: Dependencies) -> Times:
    """The times for follow-ups, thoughts and sleep, all of which wait until the user is away."""
    stores, settings = deps.stores, deps.settings
    last = stores.episodes.last_turn()
    if deps.has_model and last and (reply := stores.episodes.reply(last.episode or "")) and reply.outcome == "asked":
        yield last.time + FOLLOW_UP
    away = [idle] if (idle := idle_from(deps)) else []
    if has_news(deps):
        thought = stores.state.time("thought")
        yield max(
            [*away, *([thought + timedelta(hours=settings.thoughts.every_hours)] if thought else [])], default=None
        )
    if slept := last_slept(stores):
        if has_backlog(deps):
            yield max([*away, slept + SLEEP_PAUSE])
        if night := _next_sleep(deps, slept):
            yield max([*away, night])


def _next_sleep(deps: Dependencies, slept: datetime) -> datetime | None:
    """The first night after the last sleep that has something to tidy."""
    now = deps.stores.scope.now()
    happened = (slept if is_misdated(time, now) else time for time in filter(None, _unread_since(deps)))
    since = min([*happened, *filter(None, _untidy_since(deps, slept))], default=None)
    return since and _next(time(deps.settings.heartbeat.sleep_hour), max(deps.stores.scope.local(since), slept))


def _unread_since(deps: Dependencies) -> Times:
    stores, settings = deps.stores, deps.settings
    if settings.sleep.enabled and deps.gateway.serves("think"):
        if settings.facts.enabled or settings.skills.enabled:
            yield from (stores.replay.unread_since(lane) for lane in LANES if not lane.imported)
        if stores.replay.unsummarised() and (last := stores.episodes.last_turn()):
            yield last.time


def _untidy_since(deps: Dependencies, slept: datetime) -> Times:
    stores, settings = deps.stores, deps.settings
    if stores.listings.outdated(1):
        yield slept
    if stores.ledger.has_inferred() or stores.associations.has_links():
        yield (stores.state.time("faded") or stores.records.first_stored() or slept) + FADING
    yield next_pruning(stores.scope, settings.db.trace_days)


def _next(hour: time, after: datetime) -> datetime:
    today = datetime.combine(after.date(), hour, after.tzinfo)
    return today if today > after else today + DAY
