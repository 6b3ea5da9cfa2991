"""Chooses the embedder."""

from collections.abc import Mapping

from langchain_core.embeddings import Embeddings
from pydantic import SecretStr

from wakeful.memory.search.embedders import Embedding, OnnxEmbedder


def choose_embedding(
    choice: str | Embeddings, url: str | None, key: SecretStr | None, environment: Mapping[str, str]
) -> Embedding:
    name = str(choice)
    return Embedding(name, None if name.lower() == "none" else lambda: OnnxEmbedder(name))
