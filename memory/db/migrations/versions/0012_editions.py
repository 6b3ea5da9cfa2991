"""A name for the state of a space's vectors, so that an erasure need not rewrite them all."""

from alembic import op
from sqlalchemy import Column

from wakeful.memory.columns import BytewiseText

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("spaces", Column("edition", BytewiseText))
