"""Any LangChain `Embeddings` as an embedder. It gives a vector for each chunk, and none for tokens."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from wakeful.cognition.ranking.excerpts import pieces
from wakeful.memory.recall.embedders import MAX_CHUNKS, Chunk, Vector, unit

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

CHUNK_TOKENS = 200
"""By our own estimate, which leaves room under the 256 tokens that the smallest served models read."""
BATCH = 32
"""The most texts in one request that common servers accept by default."""


class LangChainEmbedder:
    def __init__(self, name: str, embeddings: "Embeddings") -> None:
        self.name = name
        self._embeddings = embeddings
        self._size: int | None = None

    def passages(self, texts: Sequence[tuple[str, str]]) -> list[list[Chunk]]:
        parts = [
            (owner, start, f"{speaker}: {piece}" if speaker else piece)
            for owner, (speaker, text) in enumerate(texts)
            for start, piece in pieces(text, CHUNK_TOKENS)[:MAX_CHUNKS]
        ]
        found: list[list[Chunk]] = [[] for _ in texts]
        for at in range(0, len(parts), BATCH):
            batch = parts[at : at + BATCH]
            vectors = self._checked(self._embeddings.embed_documents([text for *_, text in batch]), len(batch))
            for (owner, start, _), vector in zip(batch, vectors, strict=True):
                found[owner].append(Chunk(start, vector, vectors[:0]))
        return found

    def query(self, text: str) -> Chunk:
        vectors = self._checked([self._embeddings.embed_query(pieces(text, CHUNK_TOKENS)[0][1])], 1)
        return Chunk(0, vectors[0], vectors[:0])

    def _checked(self, given: Sequence[Sequence[float]], count: int) -> Vector:
        """One bad vector in the store would spoil every later search."""
        vectors = np.array(given, dtype=np.float32)
        if vectors.ndim != 2 or len(vectors) != count or not vectors.size or not np.isfinite(vectors).all():
            raise ValueError("it did not give one vector of numbers for each text")
        self._size = self._size or vectors.shape[1]
        if vectors.shape[1] != self._size:
            raise ValueError(f"its vectors changed from {self._size} to {vectors.shape[1]} dimensions")
        return unit(vectors)
