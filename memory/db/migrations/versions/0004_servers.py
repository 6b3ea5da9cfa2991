"""The spaces whose collections a Chroma server has yet to drop."""

import sqlalchemy as sa
from alembic import op

from wakeful.memory.columns import BytewiseText

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "retired_spaces",
        sa.Column("user", BytewiseText, primary_key=True),
        sa.Column("id", BytewiseText, primary_key=True),
    )
