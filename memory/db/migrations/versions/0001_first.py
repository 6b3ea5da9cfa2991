"""The first schema."""

import sqlalchemy as sa
from alembic import context, op

from wakeful.memory.columns import BytewiseText, Whole

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "approvals",
        sa.Column("seq", Whole, nullable=False),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("kind", BytewiseText, nullable=False),
        sa.Column("episode", BytewiseText, nullable=False),
        sa.Column("thread", BytewiseText, nullable=False),
        sa.Column("tool", BytewiseText, nullable=False),
        sa.Column("arguments", sa.JSON(), nullable=False),
        sa.Column("reason", BytewiseText, nullable=False),
        sa.Column("status", BytewiseText, nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("seq"),
        sa.UniqueConstraint("user", "id"),
    )
    op.create_index("approvals_by_status", "approvals", ["user", "status"], unique=False)
    op.create_table(
        "blocks",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("digest", BytewiseText, nullable=False),
        sa.Column("text", BytewiseText, nullable=False),
        sa.PrimaryKeyConstraint("user", "digest"),
    )
    op.create_table(
        "chunks",
        sa.Column("seq", Whole, nullable=False),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("space", BytewiseText, nullable=False),
        sa.Column("record", Whole, nullable=False),
        sa.Column("start", Whole, nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("signs", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("seq"),
        sqlite_autoincrement=True,
    )
    op.create_index("chunks_by_record", "chunks", ["space", "record"], unique=False)
    op.create_table(
        "claims",
        sa.Column("seq", Whole, nullable=False),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("topic", BytewiseText, nullable=False),
        sa.Column("subject", BytewiseText, nullable=False),
        sa.Column("attribute", BytewiseText, nullable=False),
        sa.Column("value", BytewiseText, nullable=True),
        sa.Column("change", BytewiseText, nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.Column("said", sa.DateTime(), nullable=False),
        sa.Column("record", Whole, nullable=False),
        sa.Column("ordered", sa.Boolean(), nullable=False),
        sa.Column("trust", BytewiseText, nullable=False),
        sa.Column("inferred", sa.Boolean(), nullable=False),
        sa.Column("archived", sa.Boolean(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("seq"),
        sqlite_autoincrement=True,
    )
    op.create_index("claims_by_record", "claims", ["record"], unique=False)
    op.create_index("claims_by_topic", "claims", ["user", "topic"], unique=False)
    op.create_table(
        "conflicts",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("about", BytewiseText, nullable=False),
        sa.Column("text", BytewiseText, nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("user", "id"),
    )
    op.create_table(
        "corpora",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("records", Whole, nullable=False),
        sa.Column("terms", Whole, nullable=False),
        sa.PrimaryKeyConstraint("user"),
    )
    op.create_table(
        "episodes",
        sa.Column("seq", Whole, nullable=False),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("thread", BytewiseText, nullable=False),
        sa.Column("message", BytewiseText, nullable=True),
        sa.Column("question", BytewiseText, nullable=True),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.Column("progress", BytewiseText, nullable=True),
        sa.Column("reply", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("trace", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("seq"),
        sa.UniqueConstraint("user", "id"),
    )
    op.create_index("episodes_by_question", "episodes", ["user", "question"], unique=False)
    op.create_index("episodes_by_state", "episodes", ["user", "finished"], unique=False)
    op.create_index("episodes_by_thread", "episodes", ["user", "thread", "finished"], unique=False)
    op.create_index("episodes_by_user", "episodes", ["user", "seq"], unique=False)
    op.create_table(
        "events",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("record", Whole, nullable=False),
        sa.Column("urgency", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("user", "record"),
    )
    op.create_table(
        "goals",
        sa.Column("seq", Whole, nullable=False),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("text", BytewiseText, nullable=False),
        sa.Column("status", BytewiseText, nullable=False),
        sa.Column("priority", sa.Float(), nullable=False),
        sa.Column("parent", BytewiseText, nullable=True),
        sa.Column("due", sa.DateTime(), nullable=False),
        sa.Column("worked", sa.DateTime(), nullable=True),
        sa.Column("stalls", Whole, nullable=False),
        sa.Column("progress", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("seq"),
        sa.UniqueConstraint("user", "id"),
    )
    op.create_table(
        "influences",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("kind", BytewiseText, nullable=False),
        sa.Column("text", BytewiseText, nullable=False),
        sa.Column("status", BytewiseText, nullable=False),
        sa.Column("reason", BytewiseText, nullable=False),
        sa.Column("target", BytewiseText, nullable=True),
        sa.PrimaryKeyConstraint("user", "id"),
    )
    op.create_table(
        "journal",
        sa.Column("seq", Whole, nullable=False),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("episode", BytewiseText, nullable=False),
        sa.Column("step", Whole, nullable=False),
        sa.Column("tool", BytewiseText, nullable=False),
        sa.Column("arguments", sa.JSON(), nullable=False),
        sa.Column("reach", BytewiseText, nullable=False),
        sa.Column("claimed", sa.DateTime(), nullable=False),
        sa.Column("process", BytewiseText, nullable=False),
        sa.Column("deadline", sa.Float(), nullable=False),
        sa.Column("expected", BytewiseText, nullable=True),
        sa.Column("probability", sa.Float(), nullable=True),
        sa.Column("status", BytewiseText, nullable=False),
        sa.Column("result", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("met", sa.Boolean(), nullable=True),
        sa.PrimaryKeyConstraint("seq"),
        sa.UniqueConstraint("user", "episode", "step"),
    )
    op.create_index("journal_by_status", "journal", ["user", "status"], unique=False)
    op.create_index("journal_by_time", "journal", ["user", "claimed"], unique=False)
    op.create_index("journal_by_tool", "journal", ["user", "tool", "seq"], unique=False)
    op.create_table(
        "labels",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("kind", BytewiseText, nullable=False),
        sa.Column("term", BytewiseText, nullable=False),
        sa.Column("item", BytewiseText, nullable=False),
        sa.PrimaryKeyConstraint("user", "kind", "term", "item"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "leases",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("name", BytewiseText, nullable=False),
        sa.Column("holder", BytewiseText, nullable=False),
        sa.Column("process", BytewiseText, nullable=False),
        sa.Column("expires", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("user", "name"),
    )
    op.create_table(
        "links",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("one", BytewiseText, nullable=False),
        sa.Column("other", BytewiseText, nullable=False),
        sa.Column("learned", sa.Float(), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("user", "one", "other"),
        sqlite_with_rowid=False,
    )
    op.create_index("links_by_other", "links", ["user", "other"], unique=False)
    op.create_table(
        "listings",
        sa.Column("record", Whole, nullable=False),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("sitting", Whole, nullable=False),
        sa.Column("position", Whole, nullable=False),
        sa.Column("terms", BytewiseText, nullable=False),
        sa.Column("new_terms", Whole, nullable=False),
        sa.Column("asks", sa.Boolean(), nullable=False),
        sa.Column("mentions_time", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("record"),
    )
    op.create_index("listings_by_place", "listings", ["user", "sitting", "position"], unique=False)
    op.create_index("listings_by_user", "listings", ["user", "record"], unique=False)
    op.create_table(
        "mentions",
        sa.Column("record", Whole, nullable=False),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("entities", BytewiseText, nullable=False),
        sa.PrimaryKeyConstraint("record"),
    )
    op.create_table(
        "notices",
        sa.Column("seq", Whole, nullable=False),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("kind", BytewiseText, nullable=False),
        sa.Column("text", BytewiseText, nullable=False),
        sa.Column("late", sa.Boolean(), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.Column("trust", BytewiseText, nullable=False),
        sa.Column("seen", sa.Boolean(), nullable=False),
        sa.Column("tries", Whole, nullable=False),
        sa.Column("next_try", sa.DateTime(), nullable=True),
        sa.Column("sent_to", sa.JSON(none_as_null=True), nullable=True),
        sa.PrimaryKeyConstraint("seq"),
        sa.UniqueConstraint("user", "id"),
    )
    op.create_index("notices_by_user", "notices", ["user", "seq"], unique=False)
    op.create_table(
        "provenance",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("kind", BytewiseText, nullable=False),
        sa.Column("item", BytewiseText, nullable=False),
        sa.Column("record", Whole, nullable=False),
        sa.PrimaryKeyConstraint("user", "kind", "item", "record"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "records",
        sa.Column("seq", Whole, nullable=False),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("text", BytewiseText, nullable=False),
        sa.Column("speaker", BytewiseText, nullable=True),
        sa.Column("thread", BytewiseText, nullable=True),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.Column("stored", sa.DateTime(), nullable=False),
        sa.Column("source", BytewiseText, nullable=False),
        sa.Column("trust", BytewiseText, nullable=False),
        sa.Column("episode", BytewiseText, nullable=True),
        sa.PrimaryKeyConstraint("seq"),
        sa.UniqueConstraint("user", "id"),
        sqlite_autoincrement=True,
    )
    op.create_index("records_by_thread", "records", ["user", "thread", "seq"], unique=False)
    op.create_index("records_by_time", "records", ["user", "time"], unique=False)
    op.create_index("records_by_user", "records", ["user", "seq"], unique=False)
    op.create_table(
        "rules",
        sa.Column("seq", Whole, nullable=False),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("text", BytewiseText, nullable=False),
        sa.Column("checks", sa.JSON(), nullable=False),
        sa.Column("episode", BytewiseText, nullable=True),
        sa.Column("origin", BytewiseText, nullable=False),
        sa.Column("trust", BytewiseText, nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("seq"),
        sa.UniqueConstraint("user", "id"),
    )
    op.create_table(
        "seen",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("sensor", BytewiseText, nullable=False),
        sa.Column("item", BytewiseText, nullable=False),
        sa.PrimaryKeyConstraint("user", "sensor", "item"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "skills",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("key", BytewiseText, nullable=False),
        sa.Column("name", BytewiseText, nullable=False),
        sa.Column("when", BytewiseText, nullable=False),
        sa.Column("steps", sa.JSON(), nullable=False),
        sa.Column("trust", BytewiseText, nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("user", "key"),
    )
    op.create_table(
        "spaces",
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("embedder", BytewiseText, nullable=False),
        sa.Column("probe", sa.LargeBinary(), nullable=False),
        sa.Column("through", Whole, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("spaces_by_user", "spaces", ["user"], unique=False)
    op.create_table(
        "speakers",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("name", BytewiseText, nullable=False),
        sa.PrimaryKeyConstraint("user", "name"),
    )
    op.create_table(
        "spending",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("tokens", Whole, nullable=False),
        sa.Column("background", Whole, nullable=False),
        sa.PrimaryKeyConstraint("user", "day"),
    )
    op.create_table(
        "state",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("name", BytewiseText, nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("user", "name"),
    )
    op.create_table(
        "summaries",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("thread", BytewiseText, nullable=False),
        sa.Column("text", BytewiseText, nullable=False),
        sa.Column("through", Whole, nullable=False),
        sa.PrimaryKeyConstraint("user", "thread"),
    )
    op.create_table(
        "tasks",
        sa.Column("seq", Whole, nullable=False),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("goal", BytewiseText, nullable=False),
        sa.Column("project", BytewiseText, nullable=False),
        sa.Column("text", BytewiseText, nullable=False),
        sa.Column("status", BytewiseText, nullable=False),
        sa.Column("touched", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("seq"),
        sa.UniqueConstraint("user", "id"),
    )
    op.create_table(
        "terms",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("term", BytewiseText, nullable=False),
        sa.Column("records", Whole, nullable=False),
        sa.PrimaryKeyConstraint("user", "term"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "thoughts",
        sa.Column("seq", Whole, nullable=False),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("kind", BytewiseText, nullable=False),
        sa.Column("text", BytewiseText, nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.Column("to_tell", sa.Boolean(), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("seq"),
        sa.UniqueConstraint("user", "id"),
    )
    op.create_table(
        "timers",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("text", BytewiseText, nullable=False),
        sa.Column("due", sa.DateTime(), nullable=True),
        sa.Column("start", sa.DateTime(), nullable=False),
        sa.Column("cron", BytewiseText, nullable=True),
        sa.Column("every", sa.Float(), nullable=True),
        sa.Column("unless", BytewiseText, nullable=True),
        sa.Column("thread", BytewiseText, nullable=False),
        sa.Column("trust", BytewiseText, nullable=False),
        sa.PrimaryKeyConstraint("user", "id"),
    )
    op.create_index("timers_by_due", "timers", ["user", "due"], unique=False)
    op.create_table(
        "uses",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("episode", BytewiseText, nullable=False),
        sa.Column("links", sa.JSON(), nullable=False),
        sa.Column("helpful", sa.Boolean(), nullable=True),
        sa.PrimaryKeyConstraint("user", "episode"),
        sqlite_with_rowid=False,
    )
    context.config.attributes["dialect"].create_keyword_index(op.get_bind())
