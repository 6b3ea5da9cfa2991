"""Embeds every user's records again, and rebuilds the vector index."""

from collections.abc import Callable

from sqlalchemy import select

from wakeful.cognition.types.frozen import Frozen
from wakeful.memory.db.scope import Scope
from wakeful.memory.db.search_schema import corpora
from wakeful.memory.home import Home
from wakeful.memory.recall.embedders import EmbedderUnavailable
from wakeful.memory.recall.vectors import PAGE, Vectors


class Reindexed(Frozen):
    embedder: str
    users: int
    records: int
    index_rebuilt: bool
    """False if another process owns the Chroma folder, or the Chroma server is down."""


def reindex(home: Home, progress: Callable[[int, int], object]) -> Reindexed:
    """`progress` is called with (done, total). If this is interrupted, ingest and recall embed the rest."""
    try:
        home.embedding.loaded()
    except EmbedderUnavailable as error:
        raise EmbedderUnavailable(f"Nothing was changed, because {error}. Check WAKEFUL_EMBEDDER.") from error
    users = home.db.rows(select(corpora.c.user, corpora.c.records).order_by(corpora.c.user))
    total, done = sum(row.records for row in users), 0
    rebuilt = home.index.can_fill()
    for user, records in users:
        vectors = Vectors(Scope(home.db, user, home.clock, home.zone), home.embedding, home.index)
        vectors.drop_all()
        space, embedded = vectors.space(), 0
        while not vectors.catch_up(space, PAGE):
            embedded += PAGE
            progress(done + embedded, total)
        home.index.fill(space)
        done += records
        progress(done, total)
    home.index.tidy()
    return Reindexed(embedder=home.embedding.name, users=len(users), records=total, index_rebuilt=rebuilt)
