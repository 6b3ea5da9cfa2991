"""`Mind`, the Python API.

Modules that need LangGraph, an HTTP client or the file readers are imported inside the methods that use them, so that
commands start quickly.
"""

import copy
import os
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from wakeful.app.runtime import Runtime
from wakeful.app.settings import load_settings
from wakeful.app.status import Status, status
from wakeful.cognition.types.approvals import Decision
from wakeful.cognition.types.errors import InvalidInput, NotFound
from wakeful.cognition.types.limits import accept_count, accept_name, accept_text
from wakeful.cognition.types.records import Observation
from wakeful.cognition.types.replies import Reply, Revised, Token
from wakeful.cognition.types.sleep import Estimate, SleepReport
from wakeful.cognition.types.thoughts import Thought
from wakeful.cognition.types.timers import Notice
from wakeful.cognition.types.trace import Trace
from wakeful.cognition.types.trust import Trust, accept_trust
from wakeful.cognition.types.zones import accept_zone
from wakeful.graphs.pause import pause, resume
from wakeful.memory.db.scope import Clock
from wakeful.memory.entity_graph.entities import Entities
from wakeful.memory.home import Stores
from wakeful.memory.maintenance.admin import DatabaseAdmin
from wakeful.memory.memory import Memory
from wakeful.memory.stores.approvals import Approvals
from wakeful.memory.stores.budget import Spending
from wakeful.memory.stores.credentials import Keys
from wakeful.memory.stores.episode_log import EpisodeLog
from wakeful.memory.stores.facts import Facts
from wakeful.memory.stores.goals import Goals
from wakeful.memory.stores.influences import Influences
from wakeful.memory.stores.journal import Actions
from wakeful.memory.stores.outbox import Notices
from wakeful.memory.stores.pairings import Pairings
from wakeful.memory.stores.reminders import Timers
from wakeful.memory.stores.rules import Rules
from wakeful.memory.stores.skills import Skills
from wakeful.memory.stores.tasks import Tasks
from wakeful.tools.threads import in_thread

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from wakeful.app.addresses import Addresses
    from wakeful.app.sensors import Sensors
    from wakeful.app.turns import Turn
    from wakeful.graphs.specialists.view import Specialist
    from wakeful.memory.importers.attachments import Paths
    from wakeful.memory.importers.imports import Imports
    from wakeful.tools.adapters.langchain import ToolLike
    from wakeful.tools.sensors.base import Sensor


class Mind:
    """One user's lasting mind. Opening it runs nothing, and it may be used from many threads.

    `model` is a chat model or "provider:name", and `clock` returns an aware datetime. Any setting can be given as a
    keyword, a section as a dict: `Mind(timezone="Europe/Berlin", rules={"judge": True})`.

    The attribute `runtime` is for Wakeful's own CLI, service and integrations. It is not part of the public interface.
    """

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        user: str | None = None,
        model: "BaseChatModel | str | None" = None,
        tools: "Sequence[ToolLike]" = (),
        specialists: "Sequence[Specialist]" = (),
        sensors: "Sequence[Sensor] | Mapping[str, Any]" = (),
        clock: Clock | None = None,
        **settings: Any,
    ) -> None:
        if isinstance(sensors, Mapping):  # a dict is the [sensors] settings, not a list of Sensor objects
            settings["sensors"], sensors = sensors, ()
        loaded = load_settings({"home": home, "user": user, "model": model, **settings})
        if clock is not None and not callable(clock):
            raise InvalidInput("The clock must be a function that returns an aware datetime.")
        self._begin(Runtime(loaded, tools or (), specialists or (), sensors or (), clock))

    def _begin(self, runtime: Runtime, other_user: str | None = None) -> None:
        self.runtime = runtime
        self._cached_stores = runtime.stores(other_user)  # the runtime caches them while this holds them
        self._is_view = other_user is not None

    @property
    def _stores(self) -> Stores:
        return self.runtime.stores(self.user)

    @property
    def home(self) -> Path:
        return self.runtime.home.path

    @property
    def user(self) -> str:
        return self._cached_stores.scope.user

    @property
    def timezone(self) -> str:
        """The user's own zone, or else that of the settings."""
        return str(self._stores.scope.zone)

    def set_timezone(self, name: str | None) -> None:
        """Give the user a zone such as "Europe/Berlin", or with None the default. Repeating timers keep their hour."""
        self._stores.move_to(None if name is None else accept_zone(name))

    @property
    def addresses(self) -> "Addresses":
        from wakeful.app.addresses import Addresses

        return Addresses(self.runtime, self.user)

    @property
    def sensors(self) -> "Sensors":
        from wakeful.app.sensors import Sensors

        return Sensors(self.runtime, self.user)

    @property
    def memory(self) -> Memory:
        return self._stores.memory

    @property
    def imports(self) -> "Imports":
        from wakeful.memory.importers.imports import Imports

        stores = self._stores
        return Imports(stores.scope, stores.records, stores.vectors, stores.erasure, self.home)

    @property
    def rules(self) -> Rules:
        return Rules(self._stores.rules)

    @property
    def facts(self) -> Facts:
        return self._stores.facts

    @property
    def skills(self) -> Skills:
        return Skills(self._stores.skills)

    @property
    def timers(self) -> Timers:
        stores = self._stores
        return Timers(stores.scope, stores.timers, self._stop_work, has_model=self.runtime.has_model)

    @property
    def notices(self) -> Notices:
        return Notices(self._stores.outbox)

    @property
    def goals(self) -> Goals:
        stores = self._stores
        return Goals(stores.scope, stores.goals, stores.tasks, self._stop_work)

    @property
    def tasks(self) -> Tasks:
        return Tasks(self._stores.tasks)

    @property
    def influences(self) -> Influences:
        return self._stores.influences

    @property
    def approvals(self) -> Approvals:
        return Approvals(self._stores.approvals)

    @property
    def actions(self) -> Actions:
        return Actions(self._stores.journal)

    @property
    def episodes(self) -> EpisodeLog:
        stores = self._stores
        return EpisodeLog(stores.scope, stores.records, stores.keywords, stores.threads)

    @property
    def keys(self) -> Keys:
        return Keys(self._stores.credentials)

    @property
    def pairings(self) -> Pairings:
        return Pairings(self._stores.pairings, self._stores.credentials)

    @property
    def entities(self) -> Entities:
        stores = self._stores
        return Entities(stores.associations, stores.aliases, stores.ledger, stores.listings, stores.records)

    @property
    def db(self) -> DatabaseAdmin:
        return DatabaseAdmin(self._stores.scope, self.runtime.home.backups, self.runtime.settings.db)

    def ask(
        self,
        text: str,
        thread: str = "main",
        episode: str | None = None,
        *,
        attachments: "Paths" = (),
        deliberate: bool = False,
    ) -> Reply:
        """Take one turn. Asking again with the same `episode` finishes that turn, or returns its stored reply.

        `attachments` are the paths of pictures and documents. What they say is untrusted.
        """
        return self._turn(text, thread, episode, attachments, deliberate=deliberate).ask()

    async def aask(
        self,
        text: str,
        thread: str = "main",
        episode: str | None = None,
        *,
        attachments: "Paths" = (),
        deliberate: bool = False,
    ) -> Reply:
        return await in_thread(self.ask, text, thread, episode, attachments=attachments, deliberate=deliberate)

    def stream(
        self,
        text: str,
        thread: str = "main",
        episode: str | None = None,
        *,
        attachments: "Paths" = (),
        drafts: bool = False,
    ) -> Iterator[Token | Revised | Reply]:
        """Yield the reply as checked `Token`s, and then the `Reply`.

        With `drafts`, tokens come before they are checked, and a `Revised` event means: discard the tokens so far.
        """
        return self._turn(text, thread, episode, attachments).stream(drafts=drafts)

    def astream(
        self,
        text: str,
        thread: str = "main",
        episode: str | None = None,
        *,
        attachments: "Paths" = (),
        drafts: bool = False,
    ) -> AsyncIterator[Token | Revised | Reply]:
        return self._turn(text, thread, episode, attachments).astream(drafts=drafts)

    def regenerate(self, episode: str) -> Reply:
        """Answer an episode's message again, in a new episode.

        The old reply leaves history and recall, and stays in its trace. A tool that already had an outside effect
        for this message needs approval to run again.
        """
        from wakeful.app.turns import Turn, regeneration

        return Turn(self.runtime, self.user, regeneration(episode, self._stores.episodes)).ask()

    async def aregenerate(self, episode: str) -> Reply:
        return await in_thread(self.regenerate, episode)

    def approve(self, approval: str) -> Reply:
        """Approve a waiting call or proposal by its id, and return the turn's next reply."""
        return self._decide(approval, "approved")

    def reject(self, approval: str) -> Reply:
        """Reject a waiting call or proposal by its id, and return the turn's next reply."""
        return self._decide(approval, "rejected")

    async def aapprove(self, approval: str) -> Reply:
        return await in_thread(self.approve, approval)

    async def areject(self, approval: str) -> Reply:
        return await in_thread(self.reject, approval)

    def cancel(self, episode: str | None = None, *, thread: str | None = None) -> list[str]:
        """Stop unfinished episodes in any process, and return their ids. With no arguments, it stops them all."""
        from wakeful.app.cancellation import cancel

        return cancel(self.runtime, self.user, episode, thread)

    def observe(self, text: str, source: str = "code", *, urgency: float = 0, trust: Trust = "agent") -> None:
        """Store an event for the next heartbeat to look at. Pass `trust="untrusted"` for text from outside."""
        text, source = accept_text(text, "event"), accept_name(source, "source")
        if not isinstance(urgency, int | float) or not 0 <= urgency <= 1:
            raise InvalidInput("The urgency is a number from 0 to 1.")
        self._stores.events.add(source, [Observation(text=text, urgency=urgency, trust=accept_trust(trust))])

    def tick(self) -> list[Notice]:
        """Run one heartbeat, and return its new notices. With nothing to do, it calls no model."""
        from wakeful.app.heartbeat import tick

        return tick(self.runtime, self.user)

    async def atick(self) -> list[Notice]:
        return await in_thread(self.tick)

    def pause(self) -> None:
        """Stop background work at its next step, in every process and across restarts. Reminders still fire."""
        pause(self._stores)

    def resume(self) -> None:
        """Resume background work. This also ends any back-off after model failures."""
        resume(self._stores)

    def status(self) -> Status:
        return status(self.runtime, self.user)

    def spending(self, days: int = 30) -> list[Spending]:
        """The tokens spent on each of the last `days` days in the user's zone, oldest first."""
        return self._stores.budget.by_day(accept_count(days, "number of days", 3660))

    def thoughts(self, limit: int = 20) -> list[Thought]:
        """The last thoughts, oldest first."""
        return self._stores.thoughts.latest(accept_count(limit, "limit"))

    def sleep(self, *, imports: bool = False) -> SleepReport:
        """Learn facts from new records, and let unused things fade. Imported records are read only with `imports`."""
        output = self.runtime.sleep.invoke({"imports": imports}, context={"user": self.user})
        return SleepReport.model_validate(output["report"])

    async def asleep(self, *, imports: bool = False) -> SleepReport:
        output = await self.runtime.sleep.ainvoke({"imports": imports}, context={"user": self.user})
        return SleepReport.model_validate(output["report"])

    def estimate_distil(self) -> Estimate:
        """What `distil` would cost. This calls no model."""
        from wakeful.graphs.sleep.estimate import estimate

        return estimate(self.runtime.dependencies(self.user))

    def distil(self, progress: Callable[[int], object] = lambda read: None) -> SleepReport:
        """Learn facts from all that the user wrote in their imports. After an interruption, call it again to go on."""
        from wakeful.app.distillation import distil

        return distil(self.runtime, self.user, progress)

    async def adistil(self) -> SleepReport:
        return await in_thread(self.distil)

    def trace(self, episode: str | None = None) -> Trace:
        """The trace of an episode, by default the latest: what was recalled, sent to the model and checked."""
        return self._stores.episodes.trace(None if episode is None else accept_name(episode, "episode"))

    def reply(self, episode: str) -> Reply | None:
        """The stored reply of an episode, if it has one. This runs nothing."""
        return self._stores.episodes.reply(accept_name(episode, "episode"))

    def feedback(self, episode: str, *, helpful: bool) -> None:
        """Strengthen or weaken the associations that an episode's reply rested on."""
        stores = self._stores
        if not stores.episodes.get(accept_name(episode, "episode")):
            raise NotFound(f"There is no episode {episode}.")
        stores.associations.feedback(episode, helpful=helpful)

    def for_user(self, user: str) -> Self:
        """Another user's mind in the same home. It shares this one's database, embedder, index and models."""
        view = copy.copy(self)
        Mind._begin(view, self.runtime, accept_name(user, "user"))
        return view

    def close(self) -> None:
        """Close the home. Closing a view from `for_user` does nothing."""
        if not self._is_view:
            self.runtime.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Mind({str(self.home)!r}, user={self.user!r})"

    def _decide(self, approval: str, decision: Decision) -> Reply:
        from wakeful.app.approvals import decide

        return decide(self.runtime, self.user, approval, decision)

    def _stop_work(self, goal_or_job: str) -> None:
        from wakeful.app.cancellation import cancel_where

        cancel_where(self.runtime, self.user, lambda episode: goal_or_job in (episode.goal, episode.job))

    def _turn(self, text: str, thread: str, episode: str | None, paths: "Paths", *, deliberate: bool = False) -> "Turn":
        from wakeful.app.turns import Turn, message_arrival
        from wakeful.memory.importers.attachments import read_paths

        arrival = message_arrival(text, thread, episode, read_paths(paths), deliberate=deliberate)
        return Turn(self.runtime, self.user, arrival)


class IsolatedMind(Mind):
    """A `Mind` on a given `Runtime`, for the CLI, the demo and evaluations. It reads no settings itself."""

    def __init__(self, runtime: Runtime) -> None:
        self._begin(runtime)
