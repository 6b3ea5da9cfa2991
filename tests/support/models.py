"""Real embedders besides the default. Each is downloaded only if a test needs it, before the tests lose the network."""

import pytest

from wakeful.memory.recall.embedders import MULTILINGUAL_EMBEDDER
from wakeful.memory.recall.local_embedder import SAFETENSORS, WEIGHTS, local_embedder
from wakeful.memory.recall.model_files import fetch, first_of

ORIGINAL = "sentence-transformers/all-MiniLM-L6-v2"
"""The model that the default embedder was converted from."""


def pytest_collection_finish(session):
    needed = {name for item in session.items for name in item.fixturenames}
    if "multilingual" in needed:
        download(MULTILINGUAL_EMBEDDER, first_of(MULTILINGUAL_EMBEDDER, WEIGHTS))
    if "bert_folder" in needed:
        download(ORIGINAL, SAFETENSORS)


def download(model, weights):
    return [fetch(model, file) for file in ("config.json", "tokenizer.json", weights)]


@pytest.fixture
def multilingual():
    return local_embedder(MULTILINGUAL_EMBEDDER)


@pytest.fixture
def bert_folder(tmp_path):
    """A model with safetensors and no ONNX file. Its files are links into the cache: replace them, do not edit them."""
    (folder := tmp_path / "bert").mkdir()
    for path in download(ORIGINAL, SAFETENSORS):
        (folder / path.name).symlink_to(path)
    return folder
