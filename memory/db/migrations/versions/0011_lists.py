"""Indexes for the lists of threads, imports, background work and regenerations, so that none reads every row."""

from alembic import op

from wakeful.memory.columns import where

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    said = where("source IN ('conversation', 'notice')")
    op.create_index("records_said", "records", ["user", "thread", "seq", "source"], **said)
    op.create_index("records_by_batch", "records", ["user", "batch"], **where("batch IS NOT NULL"))
    op.create_index("records_of_heartbeats", "records", ["user", "seq"], **where("source = 'heartbeat'"))
    op.create_index("episodes_by_origin", "episodes", ["user", "origin"], **where("origin IS NOT NULL"))
