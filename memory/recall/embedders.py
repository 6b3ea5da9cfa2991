"""The `Embedder` protocol, and the chunks that an embedder returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from wakeful.cognition.types.errors import WakefulError

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
"""It is a fifth of the size of the multilingual one, and faster, and it recalls better on most of the public sets."""
MULTILINGUAL = "multilingual"
"""What a user sets to get `MULTILINGUAL_EMBEDDER`."""
MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_CHUNKS = 256
"""How much of one record is embedded. Keywords cover all of it."""
SMALL_PRODUCT = 250_000
"""Above this many multiplications OpenBLAS wakes its threads, which then spin. That takes 35% more CPU a turn."""

Vector = NDArray[np.float32]


class EmbedderUnavailable(WakefulError):
    """The embedder cannot be loaded or reached."""


@dataclass(frozen=True)
class Chunk:
    start: int
    """Where it begins in the text."""
    vector: Vector
    tokens: Vector
    """A unit vector for each token that carries meaning. Empty if the embedder does not give them."""
    words: Sequence[str] = ()
    """The word that each of those tokens is part of."""


class Embedder(Protocol):
    name: str

    def passages(self, texts: Sequence[tuple[str, str]]) -> list[list[Chunk]]:
        """The chunks of each (speaker, text)."""

    def query(self, text: str) -> Chunk: ...


def unit(vectors: Vector) -> Vector:
    scaled: Vector = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
