"""The local embedder, which also gives a vector for each token."""

import math
from collections.abc import Sequence
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path

import numpy as np

from wakeful.cognition.language.words import STOP_WORDS, fold
from wakeful.memory.recall.embedders import MAX_CHUNKS, Chunk, Vector, unit

CHUNK_TOKENS = 128


class OnnxEmbedder:
    """A sentence encoder from a Hugging Face repository or a folder, with mean pooling."""

    def __init__(self, name: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self.name = name
        self._tokenizer = Tokenizer.from_file(_find(name, ["tokenizer.json"]))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._opening, *_, self._closing = self._tokenizer.encode("a").ids
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        model = _find(name, ["onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx"])
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._inputs = [found.name for found in self._session.get_inputs()]

    def passages(self, texts: Sequence[tuple[str, str]]) -> list[list[Chunk]]:
        # One text at a time: padded batches are slower on a CPU, and would make a vector depend on its batch.
        return [self._chunks(f"{speaker}: " if speaker else "", text, MAX_CHUNKS) for speaker, text in texts]

    def query(self, text: str) -> Chunk:
        return self._chunks("", text, 1)[0]

    def _chunks(self, label: str, text: str, most: int) -> list[Chunk]:
        lead = self._tokenizer.encode(label, add_special_tokens=False).ids[:16] if label else []
        room = CHUNK_TOKENS - len(lead) - 2
        encoding = self._tokenizer.encode(text[: most * room * 12], add_special_tokens=False)
        ids, offsets, owners = encoding.ids[: most * room], encoding.offsets, encoding.word_ids
        whole: dict[int | None, str] = {}
        for owner, (start, end) in zip(owners, offsets, strict=True):
            whole[owner] = whole.get(owner, "") + text[start:end].strip()
        words = [_meaningful(whole[owner]) for owner in owners]
        size = math.ceil(len(ids) / math.ceil(len(ids) / room)) if ids else 1
        chunks = []
        for first in range(0, max(len(ids), 1), size):
            part = ids[first : first + size]
            states = self._run([self._opening, *lead, *part, self._closing])
            content = [at for at in range(len(part)) if words[first + at]]
            chunks.append(
                Chunk(
                    start=offsets[first][0] if ids else 0,
                    vector=unit(states.mean(axis=0)),
                    tokens=unit(states[1 + len(lead) :][content]),
                    words=[words[first + at] for at in content],
                )
            )
        return chunks

    def _run(self, ids: list[int]) -> Vector:
        row = np.array([ids], dtype=np.int64)
        feed = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        states: Vector = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        return states


def local_embedder(name: str) -> OnnxEmbedder:
    """The minds of one process share a published model. A folder is read again, since its files may have changed."""
    return OnnxEmbedder(name) if Path(name).expanduser().is_dir() else _published(name)


_published = lru_cache(maxsize=2)(OnnxEmbedder)


def _meaningful(written: str) -> str:
    """The folded word, or nothing if it carries no meaning."""
    word = fold(written).strip(".,;:!?\"'()")
    return word if word not in STOP_WORDS and any(map(str.isalnum, word)) else ""


def _find(name: str, files: Sequence[str]) -> str:
    """The path of the first of the files that a model has. The network is used only if none is cached."""
    if (folder := Path(name).expanduser()).is_dir():
        found = [str(folder / file) for file in files if (folder / file).is_file()]
    else:
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
        from huggingface_hub.errors import HfHubHTTPError

        found = [path for file in files if isinstance(path := try_to_load_from_cache(name, file), str)]
        for file in [] if found else files:
            try:
                # With no network this fails at once, where a download retries.
                get_hf_file_metadata(hf_hub_url(name, file))
                return str(hf_hub_download(name, file))
            except HfHubHTTPError as error:
                if error.response.status_code != HTTPStatus.NOT_FOUND:
                    raise
    if not found:
        raise FileNotFoundError(f"it has no {' or '.join(files)}")
    return found[0]
