"""Indexes of the records that arrived live, so that a heartbeat never reads through imports."""

from alembic import op

from wakeful.memory.columns import where

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    live = "(source = 'conversation' OR substr(source, 1, 5) = 'tool:' OR substr(source, 1, 6) = 'event:')"
    for name, trust in (("trusted", "trust <> 'untrusted'"), ("untrusted", "trust = 'untrusted'")):
        op.create_index(f"records_live_{name}", "records", ["user", "seq"], **where(f"{live} AND {trust}"))
