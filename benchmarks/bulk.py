"""Homes with many records. Embedding them would take hours, so their vectors are blends of a few real ones."""

import random
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from more_itertools import chunked

from scale import records
from wakeful import Mind
from wakeful.memory.recall.embedders import Chunk, unit


def fill(mind: Mind, count: int) -> None:
    chance, vectors, said = random.Random(3), mind.runtime.stores(mind.user).vectors, records(count)
    real = [chunks[0] for chunks in vectors.embedding.passages([("", each["text"]) for each in said[:1000]])]

    def blends(texts: Sequence[object]) -> list[list[Chunk]]:
        mixes = (chance.sample(real, 3) for _ in texts)
        return [[Chunk(0, unit(a.vector + b.vector / 2 + c.vector / 4), a.tokens)] for a, b, c in mixes]

    vectors.embedding.calibration()
    with patch.object(vectors.embedding, "passages", blends):
        for some in chunked(said, 10_000):
            mind.memory.ingest(some)


@contextmanager
def copy_of(home: Path) -> Iterator[Path]:
    """So that every run starts from the same records."""
    with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
        shutil.copytree(home, scratch, dirs_exist_ok=True)
        yield Path(scratch)
