from pathlib import Path

import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from support.lives import live


@pytest.fixture
def fixtures():
    """Data as released versions wrote it. These files are never made again: a new format gets a new file."""
    return Path(__file__).with_name("fixtures")


@pytest.fixture
def open_mind(open_mind, make_sender):
    quick = {"embedder": DeterministicFakeEmbedding(size=8), "tools": [make_sender(approval=True)]}
    return lambda **options: open_mind(**{**quick, **options})


@pytest.fixture
def lived(mind, model, clock):
    return live(mind, model, clock)
