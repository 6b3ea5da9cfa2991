"""What the profile needs of claims, the user's standing statements, and vectors for both."""

import sqlalchemy as sa
from alembic import op

from wakeful.memory.columns import BytewiseText, Whole, where
from wakeful.memory.db.revision_0006 import merge_topics

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("claims", sa.Column("quote", BytewiseText))
    op.add_column("claims", sa.Column("relation", BytewiseText))
    op.add_column("claims", sa.Column("pinned", sa.Boolean()))
    op.add_column("claims", sa.Column("uses", Whole))
    op.add_column("listings", sa.Column("standing", BytewiseText))
    op.create_index("listings_standing", "listings", ["user", "record"], **where("standing <> ''"))
    op.create_index("listings_unread", "listings", ["user", "record"], **where("standing IS NULL"))
    op.create_table(
        "sentence_vectors",
        sa.Column("user", BytewiseText, primary_key=True),
        sa.Column("digest", BytewiseText, primary_key=True),
        sa.Column("record", Whole, nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
    )
    merge_topics(op.get_bind())
