"""Recurrence rules, jobs, the user's tasks, each user's own settings, the scheduler's agenda and chat channels."""

import sqlalchemy as sa
from alembic import op

from wakeful.memory.columns import BytewiseText, Instant, Whole, where

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    _add_channels()
    op.add_column("tasks", sa.Column("due", Instant))
    _add_agenda()
    _add_appointments()
    _add_connections()
    op.add_column("timers", sa.Column("rrule", BytewiseText))
    _add_jobs()


def _add_jobs() -> None:
    op.add_column("timers", sa.Column("run", sa.Boolean()))
    op.add_column("timers", sa.Column("paused", sa.Boolean()))
    op.add_column("episodes", sa.Column("job", BytewiseText))
    op.create_table(
        "job_runs",
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("job", BytewiseText, nullable=False),
        sa.Column("episode", BytewiseText, nullable=False),
        sa.Column("thread", BytewiseText, nullable=False),
        sa.Column("due", sa.DateTime(), nullable=False),
        sa.Column("next_try", sa.DateTime(), nullable=True),
        sa.Column("tries", Whole, nullable=False),
        sa.PrimaryKeyConstraint("user", "job"),
    )


def _add_connections() -> None:
    op.create_table(
        "connections",
        sa.Column("seq", Whole, primary_key=True),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("kind", BytewiseText, nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.UniqueConstraint("user", "id"),
    )


def _add_agenda() -> None:
    op.create_table(
        "agenda",
        sa.Column("user", BytewiseText, primary_key=True),
        sa.Column("due", Instant),
        sa.Column("stamp", BytewiseText, nullable=False),
        sa.Column("planned", Instant),
        sa.Column("settings", BytewiseText),
    )
    op.create_index("agenda_by_due", "agenda", ["due"])
    op.create_index("timers_of_all_by_due", "timers", ["due"])
    op.execute(  # everyone is visited once
        """INSERT INTO agenda ("user", due, stamp) SELECT "user", '1970-01-01 00:00:00.000000', 'migrated'"""
        ' FROM (SELECT "user" FROM state UNION SELECT "user" FROM records) AS everyone'
    )


def _add_appointments() -> None:
    op.create_table(
        "appointments",
        sa.Column("user", BytewiseText, primary_key=True),
        sa.Column("record", Whole, primary_key=True),
        sa.Column("calendar", BytewiseText, primary_key=True),
        sa.Column("times", sa.JSON),
    )


def _add_channels() -> None:
    op.create_table(
        "pairings",
        sa.Column("user", BytewiseText, primary_key=True),
        sa.Column("id", BytewiseText, primary_key=True),
        sa.Column("channel", BytewiseText, nullable=False),
        sa.Column("chat", BytewiseText, nullable=False),
        sa.Column("name", BytewiseText, nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.Column("blocked", sa.Boolean(), nullable=False),
        sa.Column("through", Whole, nullable=False),
        sa.Column("parts", Whole, nullable=False),
        sa.UniqueConstraint("channel", "chat"),
    )
    op.create_table(
        "chat_messages",
        sa.Column("seq", Whole, primary_key=True),
        sa.Column("user", BytewiseText, nullable=False),
        sa.Column("id", BytewiseText, nullable=False),
        sa.Column("pairing", BytewiseText, nullable=False),
        sa.Column("content", sa.JSON(none_as_null=True)),
        sa.Column("covers", BytewiseText),
        sa.Column("parts", Whole, nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.UniqueConstraint("user", "id"),
    )
    op.create_index("chat_messages_waiting", "chat_messages", ["pairing"], **where("content IS NOT NULL"))
