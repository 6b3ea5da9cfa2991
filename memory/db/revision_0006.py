"""Converts topics as store revision 0006 and dump format 1 kept them. Migration 0007 runs this, so do not edit it.

A topic's key held its punctuation, so "Acme Ltd" and "Acme Ltd." were two subjects.
"""

import re

import sqlalchemy as sa

_PUNCTUATION = re.compile(r"""['’"“”()]|(?<!\d)[.,]|[.,](?!\d)""")
_claims = sa.table("claims", sa.column("user"), sa.column("topic"))
_NAMING_A_TOPIC = (
    # the table, the column that holds the topic, what stands before it there, and the rest of the row's key
    ("labels", "item", "", ("kind", "term")),
    ("conflicts", "id", "fact:", ()),
    ("provenance", "item", "fact:", ("kind", "record")),
    ("state", "name", "raised:fact:", ()),
)


def merge_topics(db: sa.Connection) -> None:
    for user, old in db.execute(sa.select(_claims).distinct()).all():
        if (new := _PUNCTUATION.sub("", old)) == old:
            continue
        db.execute(_claims.update().filter_by(user=user, topic=old).values(topic=new))
        for name, column, prefix, key in _NAMING_A_TOPIC:
            table = sa.table(name, *map(sa.column, ("user", column, *key)))
            twin = table.alias("twin")
            is_old = table.c.user == user, table.c[column] == prefix + old
            same_key = (twin.c[each] == table.c[each] for each in ("user", *key))
            db.execute(table.delete().where(*is_old, sa.exists().where(twin.c[column] == prefix + new, *same_key)))
            db.execute(table.update().where(*is_old).values({column: prefix + new}))
