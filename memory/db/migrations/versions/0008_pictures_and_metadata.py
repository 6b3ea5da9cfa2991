"""The pictures that records hold, and the metadata that `ingest` takes."""

import sqlalchemy as sa
from alembic import op

from wakeful.memory.columns import BytewiseText, Whole

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("records", sa.Column("metadata", sa.JSON(none_as_null=True)))
    op.create_table(
        "pictures",
        sa.Column("user", BytewiseText, primary_key=True),
        sa.Column("record", Whole, primary_key=True),
        sa.Column("position", Whole, primary_key=True),
        sa.Column("media_type", BytewiseText, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
