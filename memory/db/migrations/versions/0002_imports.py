"""Imports, edited notes and tombstones."""

import sqlalchemy as sa
from alembic import op

from wakeful.memory.columns import BytewiseText

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("records", sa.Column("batch", BytewiseText))
    op.add_column("records", sa.Column("replaces", BytewiseText))
    edited = sa.text("replaces IS NOT NULL")
    op.create_index(
        "records_by_replaced", "records", ["user", "replaces"], sqlite_where=edited, postgresql_where=edited
    )
    op.create_table(
        "imports",
        sa.Column("user", BytewiseText, primary_key=True),
        sa.Column("id", BytewiseText, primary_key=True),
        sa.Column("paths", sa.JSON(), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "tombstones",
        sa.Column("user", BytewiseText, primary_key=True),
        sa.Column("digest", BytewiseText, primary_key=True),
        sqlite_with_rowid=False,
    )
