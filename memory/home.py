"""`Home` opens a mind's folder and database. `Stores` builds one user's stores on it."""

import tempfile
from contextlib import AbstractContextManager, ExitStack, closing
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeAlias
from zoneinfo import ZoneInfo

from wakeful.cognition.types.errors import StoreError
from wakeful.cognition.types.facts import FactSettings
from wakeful.cognition.types.goals import GoalSettings
from wakeful.memory.db.addresses import PostgresAddress
from wakeful.memory.db.checkpoints import CHECKPOINTS
from wakeful.memory.db.engine import Database
from wakeful.memory.db.scope import Clock, Scope
from wakeful.memory.entity_graph.aliases import Aliases
from wakeful.memory.entity_graph.associations import Associations, AssociationSettings
from wakeful.memory.entity_graph.spreading import Spreading
from wakeful.memory.erasure.erasure import Erasure
from wakeful.memory.erasure.removal import Remover
from wakeful.memory.erasure.scrub import Scrubber
from wakeful.memory.erasure.sweep import AffectedStores
from wakeful.memory.folders import STORE
from wakeful.memory.maintenance.backups import Backups
from wakeful.memory.maintenance.home_lock import HomeLock
from wakeful.memory.maintenance.restore import finish_restore
from wakeful.memory.memory import Memory
from wakeful.memory.recall.chroma_server import ChromaServer
from wakeful.memory.recall.embedding import Embedding
from wakeful.memory.recall.index import Index
from wakeful.memory.recall.keywords import Keywords
from wakeful.memory.recall.listings import Listings
from wakeful.memory.recall.local_index import LocalIndex
from wakeful.memory.recall.lookup import Lookup
from wakeful.memory.recall.search import Recall
from wakeful.memory.recall.sentences import Sentences
from wakeful.memory.recall.shared_index import SharedIndex
from wakeful.memory.recall.vectors import Vectors
from wakeful.memory.stores.agenda import Agenda
from wakeful.memory.stores.appointments import Appointments
from wakeful.memory.stores.approvals import ApprovalBook
from wakeful.memory.stores.attachments import Attachments
from wakeful.memory.stores.budget import Budget
from wakeful.memory.stores.chat_messages import ChatMessages
from wakeful.memory.stores.conflicts import Conflicts
from wakeful.memory.stores.connections import Connections
from wakeful.memory.stores.credentials import Credentials
from wakeful.memory.stores.episodes import Episodes
from wakeful.memory.stores.events import Events
from wakeful.memory.stores.exchanges import Exchanges
from wakeful.memory.stores.facts import Facts
from wakeful.memory.stores.goals import GoalBook
from wakeful.memory.stores.influences import Influences
from wakeful.memory.stores.jobs import JobRuns
from wakeful.memory.stores.journal import Journal
from wakeful.memory.stores.leases import Leases, thread_lease
from wakeful.memory.stores.ledger import Ledger
from wakeful.memory.stores.outages import Outages
from wakeful.memory.stores.outbox import Outbox
from wakeful.memory.stores.pairings import PairingBook
from wakeful.memory.stores.profile import Profile
from wakeful.memory.stores.records import Records
from wakeful.memory.stores.replay import Replay
from wakeful.memory.stores.rules import RuleBook
from wakeful.memory.stores.skills import SkillBook
from wakeful.memory.stores.state import State
from wakeful.memory.stores.tasks import TaskBook
from wakeful.memory.stores.thoughts import Thoughts
from wakeful.memory.stores.threads import Threads
from wakeful.memory.stores.timers import TimerBook

if TYPE_CHECKING:
    from wakeful.memory.db.postgres_checkpoints import PostgresCheckpoints
    from wakeful.memory.db.sqlite_checkpoints import SqliteCheckpoints

Checkpointer: TypeAlias = "SqliteCheckpoints | PostgresCheckpoints"


class Home:
    """What all users share: the database, the embedder, the index and the leases."""

    def __init__(
        self,
        path: Path,
        embedding: Embedding,
        clock: Clock,
        zone: tzinfo,
        postgres: PostgresAddress | None = None,
        chroma_url: str | None = None,
    ) -> None:
        self.path = path
        self.embedding = embedding
        self.clock = clock
        self.zone = zone
        self.backups = Backups(path, clock)
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path).close()
            with ExitStack() as opening:
                opening.callback(HomeLock(path).release)
                finish_restore(path)
                server = opening.enter_context(closing(ChromaServer(chroma_url))) if chroma_url else None
                self.db = (
                    Database(postgres) if postgres else Database(path / STORE, lambda: self.backups.make("migration"))
                )
                self._cleanup = opening.pop_all()
        except OSError as error:
            reason = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise StoreError(f"Cannot write to the home {path}: {reason}. Set WAKEFUL_HOME to another.") from error
        self.index: Index = SharedIndex(self.db, server) if server else LocalIndex(self.db, path / "chroma")
        self.leases = Leases(self.db)
        self.agenda = Agenda(self.db)
        self.scrubber = Scrubber(path, self.db, self.index, self.backups, self.open_checkpoints)

    def open_checkpoints(self) -> Checkpointer:
        self.db.require_open()
        if self.db.path:
            from wakeful.memory.db.sqlite_checkpoints import SqliteCheckpoints

            return SqliteCheckpoints(self.path / CHECKPOINTS)
        from wakeful.memory.db.postgres_checkpoints import PostgresCheckpoints

        return PostgresCheckpoints(self.db)

    def close(self) -> None:
        self.leases.close()
        self.index.close()
        self.db.close()
        self._cleanup.close()


class StoreSettings(Protocol):
    @property
    def daily_tokens(self) -> int: ...
    @property
    def facts(self) -> FactSettings: ...
    @property
    def associations(self) -> AssociationSettings: ...
    @property
    def goals(self) -> GoalSettings: ...


class Stores:
    """One user's stores. Making them costs no I/O."""

    def __init__(self, home: Home, user: str, settings: StoreSettings, *, judging: bool) -> None:
        self.scope = scope = Scope(home.db, user, home.clock, home.zone)
        self.leases = home.leases
        self.keywords = Keywords(scope)
        self.associations = Associations(scope, self.keywords, settings.associations)
        self.listings = Listings(scope, self.keywords)
        self.records = Records(scope, self.listings)
        self.vectors = Vectors(scope, home.embedding, home.index)
        self.state = State(scope)
        self.conflicts = Conflicts(scope, self.records)
        self.ledger = Ledger(scope, self.records, self.conflicts, settings.facts)
        self.aliases = Aliases(scope, self.associations)
        spreading = Spreading(self.associations, self.aliases, self.ledger)
        self.recall = Recall(scope, self.records, self.listings, self.keywords, self.vectors, spreading, self.state)
        self.lookup = Lookup(self.records, self.listings, self.recall)
        self.profile = Profile(scope, self.ledger, settings.facts)
        self.sentences = Sentences(scope, self.records, home.embedding)
        self.skills = SkillBook(scope, self.records)
        self.rules = RuleBook(scope, self.records, judging=judging)
        self.episodes = Episodes(scope, self.records)
        self.threads = Threads(scope, self.records, self.state)
        self.attachments = Attachments(scope, self.records)
        self.exchanges = Exchanges(scope)
        self.credentials = Credentials(scope)
        self.pairings = PairingBook(scope)
        self.chat_messages = ChatMessages(scope)
        self.connections = Connections(scope, self.state)
        self.journal = Journal(scope)
        self.approvals = ApprovalBook(scope)
        self.budget = Budget(scope, settings.daily_tokens)
        self.outages = Outages(scope, self.state)
        self.replay = Replay(scope, self.records, self.state)
        self.outbox = Outbox(scope, self.records)
        self.jobs = JobRuns(scope, self.records, self.outbox)
        self.timers = TimerBook(scope, self.records, self.state, self.outbox, self.jobs)
        self.events = Events(scope, self.records, self.timers)
        self.appointments = Appointments(scope, self.records)
        self.goals = GoalBook(scope, self.records, self.state)
        self.tasks = TaskBook(scope, self.records, self.state)
        self.influences = Influences(scope, self.state, self.goals, self.rules, settings.goals)
        self.thoughts = Thoughts(scope, self.records, self.state)
        affected = AffectedStores(
            self.records,
            self.attachments,
            self.episodes,
            self.journal,
            self.ledger,
            self.skills,
            self.rules,
            self.state,
            self.is_busy,
        )
        remover = Remover(scope, self.listings, self.associations, self.aliases, self.vectors)
        self.erasure = Erasure(scope, affected, remover, home.scrubber)
        self.facts = Facts(scope, self.records, self.ledger, self.profile, self.erasure)
        self.memory = Memory(scope, self.records, self.vectors, self.recall, self.ledger, self.erasure)

    def move_to(self, zone: ZoneInfo | None) -> None:
        """Give the user a zone, or with None the default one. Repeating timers keep their local time of day."""
        with self.transaction():
            self.scope.cache.clear()
            old, new = self.scope.zone, zone or self.scope.default_zone
            self.state.set_zone(zone)
            if str(old) != str(new):
                self.timers.keep_wall_times(old, new)
                self.tasks.keep_days(old, new)
        self.scope.cache.clear()

    def is_busy(self, thread: str) -> bool:
        return self.leases.is_held(thread_lease(self.scope.user, thread, ""))

    def transaction(self, *, durable: bool = True) -> AbstractContextManager[object]:
        """Commit what several stores write, all or nothing."""
        return self.scope.db.transaction(durable=durable)
