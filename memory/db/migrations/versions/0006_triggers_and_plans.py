"""An episode's trigger as columns, and its planned tool calls as rows, in place of `episodes.progress`."""

import sqlalchemy as sa
from alembic import op

from wakeful.memory.columns import BytewiseText, Whole
from wakeful.memory.db.revision_0005 import upgrade_episode

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "plans",
        sa.Column("user", BytewiseText, primary_key=True),
        sa.Column("episode", BytewiseText, primary_key=True),
        sa.Column("round", Whole, primary_key=True),
        sa.Column("plan", sa.JSON(), nullable=False),
    )
    op.create_table(
        "instructions",
        sa.Column("user", BytewiseText, primary_key=True),
        sa.Column("digest", BytewiseText, primary_key=True),
        sa.Column("text", BytewiseText, nullable=False),
    )
    for name in ("kind", "goal", "instructions", "origin"):
        op.add_column("episodes", sa.Column(name, BytewiseText))
    op.add_column("episodes", sa.Column("deliberate", sa.Boolean()))

    db = op.get_bind()
    episodes = sa.Table("episodes", sa.MetaData(), autoload_with=db)
    db.execute(episodes.update().where(episodes.c.message.is_not(None)).values(kind="message"))
    others = episodes.c.thread.startswith("background:") | episodes.c.progress.is_not(None)
    for seq in db.scalars(sa.select(episodes.c.seq).where(others)).all():
        row = db.execute(episodes.select().where(episodes.c.seq == seq)).mappings().one()
        db.execute(episodes.update().where(episodes.c.seq == seq).values(upgrade_episode(db, dict(row))))
    op.drop_column("episodes", "progress")
