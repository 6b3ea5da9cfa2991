"""Keywords for every language, and the names of entities. Recall lists the older records again, a few at a time."""

import sqlalchemy as sa
from alembic import op

from wakeful.memory.columns import BytewiseText, Whole, where

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("listings", sa.Column("fragments", BytewiseText))
    op.add_column("listings", sa.Column("is_foreign", sa.Boolean()))
    op.add_column("listings", sa.Column("first_hand", sa.Float()))
    op.create_index("listings_outdated", "listings", ["user", "record"], **where("fragments IS NULL"))
    op.add_column("corpora", sa.Column("fragments", Whole, nullable=False, server_default="0"))
    op.add_column("corpora", sa.Column("foreign_records", Whole, nullable=False, server_default="0"))
    op.create_table(
        "aliases",
        sa.Column("user", BytewiseText, primary_key=True),
        sa.Column("key", BytewiseText, primary_key=True),
        sa.Column("name", BytewiseText, nullable=False),
        sa.Column("same_as", BytewiseText, nullable=False),
    )
