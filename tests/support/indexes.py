"""Enough records for Chroma, and what an index makes of them."""

import httpx

from wakeful.memory.recall import stored_vectors
from wakeful.memory.recall.vector_search import VectorSearch

COLLECTIONS = "/api/v2/tenants/default_tenant/databases/default_database/collections"


def crates(start, stop):
    return [{"id": str(number), "text": f"Crate {number}"} for number in range(start, stop)]


def vector_search(stores, text):
    vectors = stores.vectors
    return VectorSearch(stores.scope, vectors.index, vectors.space(), vectors.embedding.query(text), reliability=1)


def nearest(mind, number):
    """The id of the record that is closest to a crate's text, by the vectors alone."""
    stores = mind.runtime.stores(mind.user)
    best = vector_search(stores, f"Crate {number}").nearest([], 5)[0]
    return stores.records.by_seq()[best].id


def edition(mind):
    vectors = mind.runtime.stores(mind.user).vectors
    return stored_vectors.current_edition(mind.runtime.home.db, vectors.space()).name


def fill(mind):
    """Wait for the index to be filled, and return the user's Chroma folder."""
    mind.runtime.home.index.fill(mind.runtime.stores(mind.user).vectors.space())
    return mind.home / "chroma" / edition(mind)


def held(url, space):
    """How many vectors a Chroma server has of a space's edition, or None if it has no collection for it."""
    found = httpx.get(f"{url}{COLLECTIONS}/wakeful-{space}")
    return None if found.status_code == 404 else httpx.get(f"{url}{COLLECTIONS}/{found.json()['id']}/count").json()
