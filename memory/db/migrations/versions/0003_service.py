"""What the service keeps: credentials, and the exchanges that OpenAI clients will send again."""

import sqlalchemy as sa
from alembic import op

from wakeful.memory.columns import BytewiseText

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.drop_index("links_by_other", "links")  # unless it covers the query, SQLite reads all of a user's links instead
    op.create_index("links_by_other", "links", ["user", "other", "learned"])
    op.create_table(
        "credentials",
        sa.Column("user", BytewiseText, primary_key=True),
        sa.Column("id", BytewiseText, primary_key=True),
        sa.Column("kind", BytewiseText, nullable=False),
        sa.Column("digest", BytewiseText, nullable=False),
        sa.Column("name", BytewiseText, nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.Column("expires", sa.Float()),
    )
    op.create_index("credentials_by_digest", "credentials", ["digest"])
    op.create_table(
        "exchanges",
        sa.Column("user", BytewiseText, primary_key=True),
        sa.Column("digest", BytewiseText, primary_key=True),
        sa.Column("episode", BytewiseText, nullable=False),
        sqlite_with_rowid=False,
    )
