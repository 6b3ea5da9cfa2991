"""Homes with many records. Embedding them would take hours, so their vectors are blends of a few real ones."""

import os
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


def index(mind: Mind) -> None:
    mind.runtime.home.index.fill(mind.runtime.stores(mind.user).vectors.space())


@contextmanager
def home(folder: Path, count: int) -> Iterator[Path]:
    """A copy of a home that is kept in the folder, so that every run starts from the same records."""
    kept = folder / f"Wakeful-{count}"
    if not (kept / "filled").exists():
        with Mind(kept, timezone="UTC") as mind:
            fill(mind, count)
            index(mind)
        (kept / "filled").touch()
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        shutil.copytree(kept, scratch, dirs_exist_ok=True)
        os.sync()
        yield Path(scratch)
