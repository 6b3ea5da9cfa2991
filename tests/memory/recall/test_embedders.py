import json
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache
from langchain_core.embeddings import Embeddings
from sqlalchemy import select

from support.indexes import fill
from support.openai_server import HANG, Fail
from support.processes import wakeful
from wakeful.memory.db.search_schema import chunks
from wakeful.memory.recall import embedding
from wakeful.memory.recall.embedders import DEFAULT_EMBEDDER

SAME = {"puppy": "dog", "sofa": "furniture", "chewed": "damaged"}
RECORDS = [{"id": "dog", "text": "puppy chewed sofa"}, {"id": "bill", "text": "invoice overdue"}]
FILLER = [{"text": f"crate {number} weighs {number * 7} kilos"} for number in range(198)]


class Words(Embeddings):
    """A random direction for each word, with a few synonyms. `bias` makes all texts look alike, as some models do."""

    def __init__(self, size=64, seed=0, bias=0.0):
        self.size, self.seed, self.bias = size, seed, bias

    def embed_query(self, text):
        seeds = ([self.seed, zlib.crc32(SAME.get(word, word).encode())] for word in text.lower().split())
        vector = sum(np.random.default_rng(seed).normal(size=self.size) for seed in seeds)
        return (vector / np.linalg.norm(vector) + self.bias / self.size**0.5).tolist()

    def embed_documents(self, texts):
        return list(map(self.embed_query, texts))


def embed(request):
    vectors = Words().embed_documents([request["input"]] if isinstance(request["input"], str) else request["input"])
    return {"data": [{"index": at, "embedding": vector} for at, vector in enumerate(vectors)]}


def best(mind, query="dog damaged furniture"):
    return mind.memory.recall(query)[0]


@pytest.mark.parametrize("bias", [0, 2])
def test_langchain_embeddings_find_by_meaning_with_a_strength_that_means_something(open_mind, bias):
    mind = open_mind(embedder=Words(size=256, bias=bias))
    mind.memory.ingest([*RECORDS, *FILLER])
    assert (best(mind).id, mind.memory.warning) == ("dog", None)
    assert best(mind).strength > 0.8 > 0.25 > best(mind, "volcano eruption").strength


def test_a_long_text_is_embedded_in_pieces(open_mind):
    mind = open_mind(embedder=Words(size=256))
    mind.memory.ingest([{"id": "long", "text": "lorem ipsum " * 900 + "puppy chewed sofa " * 60}, RECORDS[1]])
    assert best(mind).id == "long"
    assert "puppy" in best(mind).excerpt


@pytest.mark.parametrize("size", [64, 48])
def test_another_embedder_is_detected_and_its_vectors_are_kept_apart(open_mind, size):
    first = open_mind(embedder=Words())
    first.memory.ingest([*RECORDS, *FILLER])
    second = open_mind(embedder=Words(size=size, seed=1))
    assert best(second, "invoice").id == "bill"
    assert best(second).why["meaning"] == pytest.approx(best(first).why["meaning"], abs=0.05)
    assert best(second).id == best(first).id == "dog"


def test_keywords_serve_while_a_large_store_is_embedded_again(open_mind):
    open_mind(embedder=Words()).memory.ingest([*RECORDS, *FILLER, *FILLER])
    mind = open_mind(embedder=Words(seed=1))
    assert best(mind, "invoice").id == "bill"
    assert "still to be embedded" in mind.memory.warning
    assert (best(mind).id, mind.memory.warning) == ("dog", None)


@pytest.mark.parametrize(
    ("name", "key", "sent"), [("openai:tiny", None, ("tiny", "none")), ("tiny:v1.5", "mine", ("tiny:v1.5", "mine"))]
)
def test_an_endpoint_gets_plain_text_and_never_the_provider_s_key(open_mind, server, monkeypatch, name, key, sent):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-provider-key")
    server.steps = [embed]
    mind = open_mind(embedder=name, embedder_url=server.url, embedder_key=key)
    assert not server.requests
    mind.memory.ingest(RECORDS)
    assert best(mind).id == "dog"
    assert ({request["model"] for request in server.requests}, set(server.keys)) == ({sent[0]}, {f"Bearer {sent[1]}"})


@pytest.mark.parametrize("step", [Fail(400), HANG, {"data": []}, {"data": [{"embedding": [float("nan")]}]}])
def test_a_failing_endpoint_leaves_keywords_and_says_so(open_mind, server, monkeypatch, step):
    monkeypatch.setattr(embedding, "TIMEOUT_SECONDS", 0.2)
    server.steps = [step]
    mind = open_mind(embedder="tiny", embedder_url=server.url)
    mind.memory.ingest(RECORDS)
    assert best(mind, "invoice").id == "bill"
    assert "keywords only" in mind.memory.warning


def test_an_unknown_provider_is_named(open_mind):
    mind = open_mind(embedder="nobody:tiny")
    mind.memory.ingest(RECORDS)
    assert best(mind, "invoice").id == "bill"
    assert "nobody" in mind.memory.warning


def test_a_local_folder_serves_as_the_embedder(open_mind, tmp_path):
    (tmp_path / "model").mkdir()
    for file in ("tokenizer.json", "onnx/model_quantized.onnx"):
        shutil.copy(try_to_load_from_cache(DEFAULT_EMBEDDER, file), tmp_path / "model" / Path(file).name)
    mind = open_mind(embedder=str(tmp_path / "model"))
    mind.memory.ingest(RECORDS)
    assert best(mind).id == "dog"


@pytest.mark.usefixtures("chroma_early")
def test_reindex_embeds_for_every_user_and_drops_the_old_vectors(open_mind):
    with open_mind(embedder=Words()) as old:
        old.memory.ingest([*RECORDS, *FILLER, *FILLER])
        old.for_user("bo").memory.ingest(RECORDS)
        folder = fill(old)
    assert folder.exists()
    done = json.loads(wakeful("db", "reindex", "--json").stdout)
    assert done == {"embedder": DEFAULT_EMBEDDER, "users": 2, "records": 400, "index_rebuilt": True}
    assert not folder.exists()
    mind = open_mind()
    assert list(map(len, mind.runtime.home.db.values(select(chunks.c.vector)))) == [384 * 2] * 400
    assert (best(mind).id, mind.memory.warning) == ("dog", None)


def test_reindex_drops_nothing_without_an_embedder(open_mind, monkeypatch):
    mind = open_mind(embedder=Words())
    mind.memory.ingest(RECORDS)
    monkeypatch.setenv("WAKEFUL_EMBEDDER", "none")
    done = wakeful("db", "reindex")
    assert done.returncode == 1
    assert "no embedder is set" in done.stderr
    assert len(mind.runtime.home.db.values(select(chunks.c.seq))) == 2
