"""mem0, as fully as it runs with no model: `infer=False`, our embedder, and its own BM25 and spaCy search.

It needs `pip install mem0ai fastembed spacy`, and spaCy's `en_core_web_sm`.
"""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from langchain_core.embeddings import Embeddings

from baselines import Search
from datasets import Conversation
from wakeful.cognition.language.words import STOP_WORDS
from wakeful.memory.recall.embedders import DEFAULT_EMBEDDER
from wakeful.memory.recall.local_embedder import LocalEmbedder
from wakeful.testing import ScriptedModel

USER = {"user_id": "user"}


class Ours(Embeddings):
    def __init__(self) -> None:
        self._embedder = LocalEmbedder(DEFAULT_EMBEDDER)

    def embed_query(self, text: str) -> list[float]:
        return self._embedder.query(text).vector.tolist()

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return list(map(self.embed_query, texts))


@contextmanager
def opened(folder: Path, records: Sequence[dict]):
    os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=str(folder))
    from fastembed import SparseTextEmbedding
    from mem0 import Memory

    store = {"path": str(folder / "qdrant"), "on_disk": True, "embedding_model_dims": 384}
    memory = Memory.from_config(
        {
            "embedder": {"provider": "langchain", "config": {"model": Ours()}},
            "llm": {"provider": "langchain", "config": {"model": ScriptedModel(RuntimeError("It is never asked."))}},
            "vector_store": {"provider": "qdrant", "config": store},
            "history_db_path": str(folder / "history.db"),
        }
    )
    # All that its BM25 would download is a list of stop words, so it gets ours.
    (folder / "english.txt").write_text("\n".join(STOP_WORDS))
    memory.vector_store._bm25_encoder = SparseTextEmbedding("Qdrant/bm25", specific_model_path=str(folder))
    try:
        for record in records:
            text = ": ".join(filter(None, [record.get("speaker"), record["text"]]))
            memory.add(text, metadata={"record": record["id"]}, infer=False, **USER)
        yield memory
    finally:
        memory.vector_store.client.close()


@contextmanager
def searching(conversation: Conversation) -> Iterator[Search]:
    with tempfile.TemporaryDirectory() as folder, opened(Path(folder), conversation.records) as memory:
        yield lambda text: [hit["metadata"]["record"] for hit in memory.search(text, top_k=10, filters=USER)["results"]]
