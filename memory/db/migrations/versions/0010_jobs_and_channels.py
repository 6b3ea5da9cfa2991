"""Recurrence rules, jobs, the user's tasks, each user's own settings, the scheduler's agenda and chat channels."""

import sqlalchemy as sa
from alembic import op

from wakeful.memory.columns import BytewiseText, Instant

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("tasks", sa.Column("due", Instant))
    op.add_column("timers", sa.Column("rrule", BytewiseText))
