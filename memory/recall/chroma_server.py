"""A Chroma server, over its HTTP API. Chroma's own client sets no timeout, and takes seconds to import."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wakeful.cognition.types.errors import SettingsError, StoreError, explain
from wakeful.memory.recall.chroma import HNSW
from wakeful.memory.recall.embedders import Vector

SECONDS = 5.0
WRITE_SECONDS = 30.0
_COLLECTIONS = "/api/v2/tenants/default_tenant/databases/default_database/collections"


class ChromaUnavailable(StoreError):
    """The server is down, or has refused."""


class CollectionGone(ChromaUnavailable):
    """Another process has dropped it, or the server has lost its data."""


@dataclass(frozen=True)
class Collection:
    id: str
    """The server's id. A recreated collection gets a new one, so a late write cannot land in it."""
    through: int
    """It has the vectors of all the records up to this one, and perhaps of some more."""
    checksum: str
    """A digest of that record's vectors. The collection's metadata calls it "witness"."""


class ChromaServer:
    """Each space has a collection. No other on the server is touched, so several stores can share it."""

    def __init__(self, url: str) -> None:
        import httpx

        try:
            address = httpx.URL(url.strip())
        except httpx.InvalidURL:  # whose message quotes it
            address = None
        if not address or address.scheme not in ("http", "https") or not address.host or "@" in address.path:
            raise SettingsError("The setting chroma_url is wrong: write http://host:8000.")
        self._client = httpx.Client(
            base_url=address.copy_with(userinfo=b""),  # httpx logs the address of each request
            auth=(address.username, address.password) if address.userinfo else None,
            limits=httpx.Limits(max_connections=16),
        )

    def ping(self) -> None:
        self._send("GET", f"{_COLLECTIONS}_count")

    def open(self, space: str) -> Collection:
        """A space's collection, made if there is none."""
        wanted = {"name": _name(space), "configuration": {"hnsw": HNSW}, "get_or_create": True}
        match self._send("POST", _COLLECTIONS, wanted):
            case {"id": str(id_), "metadata": metadata}:
                noted = metadata or {}
                return Collection(id_, int(noted.get("through", 0)), noted.get("witness", ""))
        raise ChromaUnavailable("it does not answer as Chroma does")

    def count(self, collection: Collection) -> int:
        return int(self._send("GET", f"{_COLLECTIONS}/{collection.id}/count"))

    def add(self, grown: Collection, ids: Sequence[str], vectors: Vector) -> None:
        """Adding the same again changes nothing. A slower process may set `through` back, which is still true."""
        path = f"{_COLLECTIONS}/{grown.id}"
        self._send("POST", f"{path}/upsert", {"ids": ids, "embeddings": vectors.tolist()}, WRITE_SECONDS)
        self._send("PUT", path, {"new_metadata": {"through": grown.through, "witness": grown.checksum}})

    def nearest(self, collection: Collection, vector: Vector, count: int) -> dict[str, float]:
        query = {"query_embeddings": [vector.tolist()], "n_results": count, "include": ["distances"]}
        found = self._send("POST", f"{_COLLECTIONS}/{collection.id}/query", query)
        return {id_: 1 - distance for id_, distance in zip(found["ids"][0], found["distances"][0], strict=True)}

    def drop(self, space: str) -> None:
        try:
            self._send("DELETE", f"{_COLLECTIONS}/{_name(space)}")
        except CollectionGone:
            self.ping()  # or a wrong address would pass for a collection that is gone

    def close(self) -> None:
        self._client.close()

    def _send(self, method: str, path: str, body: object = None, seconds: float = 0) -> Any:
        import httpx

        try:
            response = self._client.request(method, path, json=body, timeout=seconds or SECONDS)
            if response.is_success:
                return response.json()
        except (httpx.HTTPError, ValueError) as error:
            raise ChromaUnavailable(explain(error, 160)) from error
        kind = CollectionGone if response.status_code == httpx.codes.NOT_FOUND else ChromaUnavailable
        raise kind(f"it answered {response.status_code} {' '.join(response.text.split())[:160]}".strip())


def _name(space: str) -> str:
    return f"wakeful-{space}"
