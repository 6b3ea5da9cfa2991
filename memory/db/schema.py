"""The tables, apart from those in `search_schema`. Every row has a user. A change here needs a migration."""

from sqlalchemy import JSON, Boolean, Column, Date, Float, Index, LargeBinary, Text, UniqueConstraint

from wakeful.memory.columns import Instant, Whole, key, keyed_table, numbered_table, required, where

REVISION = "0012"
"""The newest migration."""

LIVE = "(source = 'conversation' OR substr(source, 1, 5) = 'tool:' OR substr(source, 1, 6) = 'event:')"
"""Matches the records that were not imported. A query must repeat this exact text to use their partial indexes."""
LIVE_TRUSTED = f"{LIVE} AND trust <> 'untrusted'"
LIVE_UNTRUSTED = f"{LIVE} AND trust = 'untrusted'"
SAID = "source IN ('conversation', 'notice')"
OF_HEARTBEATS = "source = 'heartbeat'"


records = numbered_table(
    "records",
    required("id"),
    required("text"),
    Column("speaker", Text),
    Column("thread", Text),
    required("time", Instant),
    required("stored", Instant),
    required("source"),
    required("trust"),
    Column("episode", Text),
    Column("batch", Text),  # the import that brought it
    Column("replaces", Text),  # the id of an edited note's version before, or of the first reply to its message
    Column("metadata", JSON(none_as_null=True)),  # what the caller of `ingest` gave
    UniqueConstraint("user", "id"),
    Index("records_by_replaced", "user", "replaces", **where("replaces IS NOT NULL")),
    Index("records_by_thread", "user", "thread", "seq"),
    Index("records_by_user", "user", "seq"),
    Index("records_by_time", "user", "time"),
    Index("records_live_trusted", "user", "seq", **where(LIVE_TRUSTED)),
    Index("records_live_untrusted", "user", "seq", **where(LIVE_UNTRUSTED)),
    Index("records_said", "user", "thread", "seq", "source", **where(SAID)),
    Index("records_by_batch", "user", "batch", **where("batch IS NOT NULL")),
    Index("records_of_heartbeats", "user", "seq", **where(OF_HEARTBEATS)),
    sqlite_autoincrement=True,
)

pictures = keyed_table(
    "pictures", key("record", Whole), key("position", Whole), required("media_type"), required("data", LargeBinary)
)

imports = keyed_table(
    "imports",
    key("id"),
    required("paths", JSON),
    required("time", Instant),
    required("finished", Boolean),
)

# Digests of the ids of erased records, so that importing them again does not bring them back.
tombstones = keyed_table("tombstones", key("digest"), sqlite_with_rowid=False)

# Which records each derived row (a claim, a rule, a timer) was made from.
provenance = keyed_table("provenance", key("kind"), key("item"), key("record", Whole), sqlite_with_rowid=False)

# The statements that facts are computed from. `topic` is the subject and attribute, normalised.
claims = numbered_table(
    "claims",
    required("topic"),
    required("subject"),
    required("attribute"),
    Column("value", Text),
    required("change"),
    required("since", Instant),
    required("said", Instant),
    required("record", Whole),
    required("ordered", Boolean),
    required("trust"),
    required("inferred", Boolean),
    required("archived", Boolean),
    required("undone", Boolean),
    Column("quote", Text),  # the words of its record that a model gave as evidence
    Column("relation", Text),  # of its subject to the user, such as "cousin"
    Column("pinned", Boolean),
    Column("uses", Whole),  # how many replies have used the fact that it began
    Index("claims_by_topic", "user", "topic"),
    Index("claims_by_record", "record"),
    sqlite_autoincrement=True,
)

skills = keyed_table(
    "skills",
    key("key"),
    required("name"),
    required("when"),
    required("steps", JSON),
    required("trust"),
    required("time", Instant),
)

# The terms by which a topic or a skill is found.
labels = keyed_table("labels", key("kind"), key("term"), key("item"), sqlite_with_rowid=False)

conflicts = keyed_table("conflicts", key("id"), required("about"), required("text"), required("time", Instant))

summaries = keyed_table("summaries", key("thread"), required("text"), required("through", Whole))

rules = numbered_table(
    "rules",
    required("id"),
    required("text"),
    required("checks", JSON),
    Column("episode", Text),  # set for a rule that holds for one turn
    required("origin"),
    required("trust"),
    required("time", Instant),
    UniqueConstraint("user", "id"),
)

episodes = numbered_table(
    "episodes",
    required("id"),
    required("thread"),
    Column("message", Text),  # the id of the record with its trigger's text; sleep, thought and deliberation have none
    Column("question", Text),  # a digest that is the same for every asking of one question
    required("finished", Boolean),
    Column("reply", JSON(none_as_null=True)),
    Column("trace", LargeBinary),
    Column("kind", Text),
    Column("goal", Text),
    Column("instructions", Text),  # a digest
    Column("origin", Text),  # the id of the first episode on its message, if it is a regeneration
    Column("deliberate", Boolean),
    Column("job", Text),
    UniqueConstraint("user", "id"),
    Index("episodes_by_thread", "user", "thread", "finished"),
    Index("episodes_by_question", "user", "question"),
    Index("episodes_by_user", "user", "seq"),
    Index("episodes_by_state", "user", "finished"),
    Index("episodes_by_origin", "user", "origin", **where("origin IS NOT NULL")),
)

# Text that many traces share, such as the system message.
blocks = keyed_table("blocks", key("digest"), required("text"))

# Hosts' system messages. Many episodes share one.
instructions = keyed_table("instructions", key("digest"), required("text"))

# The planned tool calls of unfinished episodes.
plans = keyed_table("plans", key("episode"), key("round", Whole), required("plan", JSON))

journal = numbered_table(
    "journal",
    required("id"),
    required("episode"),
    required("step", Whole),
    required("tool"),
    required("arguments", JSON),
    required("reach"),  # internal, reads or effects
    required("claimed", Instant),
    required("process"),
    required("deadline", Float),  # real time, after which a claim with no result counts as abandoned
    Column("expected", Text),
    Column("probability", Float),
    required("status"),
    Column("result", JSON(none_as_null=True)),
    Column("met", Boolean),
    UniqueConstraint("user", "episode", "step"),
    Index("journal_by_time", "user", "claimed"),
    Index("journal_by_tool", "user", "tool", "seq"),
    Index("journal_by_status", "user", "status"),
)

approvals = numbered_table(
    "approvals",
    required("id"),
    required("kind"),
    required("episode"),
    required("thread"),
    required("tool"),
    required("arguments", JSON),
    required("reason"),
    required("status"),
    required("time", Instant),
    UniqueConstraint("user", "id"),
    Index("approvals_by_status", "user", "status"),
)

timers = keyed_table(
    "timers",
    key("id"),
    required("text"),
    Column("due", Instant),
    required("start", Instant),  # when it was first due, which an interval is counted from
    Column("cron", Text),
    Column("every", Float),
    Column("unless", Text),
    required("thread"),
    required("trust"),
    Column("rrule", Text),
    Column("run", Boolean),
    Column("paused", Boolean),
    Index("timers_by_due", "user", "due"),
    Index("timers_of_all_by_due", "due"),
)

# The run that a job owes. The row goes in the transaction that posts the reply, or says that the run is lost.
job_runs = keyed_table(
    "job_runs",
    key("job"),
    required("episode"),
    required("thread"),
    required("due", Instant),
    Column("next_try", Instant),
    required("tries", Whole),
)

notices = numbered_table(
    "notices",
    required("id"),
    required("kind"),
    required("text"),
    required("late", Boolean),
    required("time", Instant),
    required("trust"),
    required("seen", Boolean),
    required("tries", Whole),
    Column("next_try", Instant),
    Column("sent_to", JSON(none_as_null=True)),  # digests, since an address holds its secret
    UniqueConstraint("user", "id"),
    Index("notices_by_user", "user", "seq"),
)

# The events that no turn or heartbeat has looked at yet.
events = keyed_table("events", key("record", Whole), required("urgency", Float))

# Digests of the ids of the items that each sensor has reported.
seen = keyed_table("seen", key("sensor"), key("item"), sqlite_with_rowid=False)

# The start and end of each occurrence of a calendar's events. `times` is null once the calendar no longer has it.
appointments = keyed_table(
    "appointments", key("record", Whole), key("calendar"), Column("times", JSON(none_as_null=True))
)

goals = numbered_table(
    "goals",
    required("id"),
    required("text"),
    required("status"),
    required("priority", Float),
    Column("parent", Text),
    required("due", Instant),
    Column("worked", Instant),
    required("stalls", Whole),
    required("progress", JSON),
    UniqueConstraint("user", "id"),
)

tasks = numbered_table(
    "tasks",
    required("id"),
    required("goal"),  # empty for the user's own
    required("project"),
    required("text"),
    required("status"),
    required("touched", Instant),
    Column("due", Instant),
    UniqueConstraint("user", "id"),
)

influences = keyed_table(
    "influences",
    key("id"),
    required("kind"),
    required("text"),
    required("status"),
    required("reason"),
    Column("target", Text),
)

thoughts = numbered_table(
    "thoughts",
    required("id"),
    required("kind"),
    required("text"),
    required("score", Float),
    required("to_tell", Boolean),
    required("time", Instant),
    UniqueConstraint("user", "id"),
)

leases = keyed_table(
    "leases",
    key("name"),
    required("holder"),
    required("process"),
    required("expires", Float),
    info={"outlives_erasure": True, "makes_no_work": True},
)

# When each user next needs a heartbeat. `memory/stores/agenda.py` says how it is kept.
agenda = keyed_table(
    "agenda",
    Column("due", Instant),
    required("stamp"),
    Column("planned", Instant),  # when the scheduler set `due`
    Column("settings", Text),  # a digest of the scheduler's settings at that time
    Index("agenda_by_due", "due"),
    info={"makes_no_work": True},
)

spending = keyed_table("spending", key("day", Date), required("tokens", Whole), required("background", Whole))

credentials = keyed_table(
    "credentials",
    key("id"),
    required("kind"),  # key, password, session, link or pairing
    required("digest"),
    required("name"),
    required("time", Instant),
    Column("expires", Float),  # real time
    Index("credentials_by_digest", "digest"),
    info={"outlives_erasure": True},
)

# The chats that speak as a user. Like credentials they give access, so they outlive erasure and are never dumped.
pairings = keyed_table(
    "pairings",
    key("id"),
    required("channel"),
    required("chat"),
    required("name"),
    required("time", Instant),
    required("blocked", Boolean),
    required("through", Whole),  # the `seq` of the last notice that it has had
    required("parts", Whole),  # how many parts of the next one it has had
    UniqueConstraint("channel", "chat"),
    info={"outlives_erasure": True},
)

chat_messages = numbered_table(
    "chat_messages",
    required("id"),
    required("pairing"),
    Column("content", JSON(none_as_null=True)),  # until it has been answered
    Column("covers", Text),  # the id of a notice that would repeat its answer
    required("parts", Whole),  # how many parts of its answer have been sent
    required("time", Instant),
    UniqueConstraint("user", "id"),
    Index("chat_messages_waiting", "pairing", **where("content IS NOT NULL")),
)

# The user's own notice addresses and sensors. They hold secrets, so they are never dumped.
connections = numbered_table(
    "connections", required("id"), required("kind"), required("value", JSON), UniqueConstraint("user", "id")
)

# What OpenAI clients have sent, as digests, and the episode that brought each.
exchanges = keyed_table("exchanges", key("digest"), required("episode"), sqlite_with_rowid=False)

# Small values that are replaced as a whole: the self-state, habits, and bookmarks into the records.
state = keyed_table("state", key("name"), required("value", JSON))
