"""Turns text into vectors: what an embedder is, the local ONNX one, and what happens when one fails."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from wakeful.cognition.calibration import SAMPLES, Calibration, calibrate
from wakeful.cognition.errors import WakefulError, explain
from wakeful.cognition.words import STOP_WORDS, fold

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
CHUNK_TOKENS = 128
MAX_CHUNKS = 256
"""How much of one record is embedded. Keywords cover all of it."""
RETRY_SECONDS = 300
MAX_EXPECTED = 256

T = TypeVar("T")
Vector = NDArray[np.float32]
log = logging.getLogger("wakeful")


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

    def __hash__(self) -> int: ...


def unit(vectors: Vector) -> Vector:
    scaled: Vector = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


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
        self._ahead = ThreadPoolExecutor(1, "wakeful-embedding")
        self._expected: dict[tuple[str, str], Future[list[Chunk]]] = {}

    def expect(self, speaker: str, text: str) -> None:
        """Begin on a passage that is about to be asked for, on another core."""
        if len(self._expected) >= MAX_EXPECTED:  # of users who have left, whose passages can be embedded again
            self._expected.clear()
        self._expected[speaker, text] = self._ahead.submit(self._passage, speaker, text)

    def passages(self, texts: Sequence[tuple[str, str]]) -> list[list[Chunk]]:
        # One text at a time: padded batches are slower on a CPU, and would make a vector depend on its batch.
        begun = [self._expected.pop(said, None) for said in texts]
        return [
            self._passage(*said) if work is None or work.cancel() else work.result()
            for said, work in zip(texts, begun, strict=True)
        ]

    def query(self, text: str) -> Chunk:
        work = self._expected.pop(("", text), None)
        if work and not work.cancel() and len(work.result()) == 1:  # a short query is a passage with no speaker
            return work.result()[0]
        return self._chunks("", text, 1)[0]

    def _passage(self, speaker: str, text: str) -> list[Chunk]:
        return self._chunks(f"{speaker}: " if speaker else "", text, MAX_CHUNKS)

    def _chunks(self, label: str, text: str, most: int) -> list[Chunk]:
        lead = self._tokenizer.encode(label, add_special_tokens=False).ids[:16]
        room = CHUNK_TOKENS - len(lead) - 2
        encoding = self._tokenizer.encode(text[: most * room * 12], add_special_tokens=False)
        ids, offsets, owners = encoding.ids[: most * room], encoding.offsets, encoding.word_ids
        whole: dict[int | None, str] = {}
        for owner, (start, end) in zip(owners, offsets, strict=True):
            whole[owner] = whole.get(owner, "") + text[start:end].strip()
        words = [fold(whole[owner]).strip(".,;:!?\"'()") for owner in owners]
        size = math.ceil(len(ids) / math.ceil(len(ids) / room)) if ids else 1
        chunks = []
        for first in range(0, max(len(ids), 1), size):
            part = ids[first : first + size]
            states = self._run([self._opening, *lead, *part, self._closing])
            content = [at for at in range(len(part)) if _carries_meaning(words[first + at])]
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


def _carries_meaning(word: str) -> bool:
    return word not in STOP_WORDS and any(map(str.isalnum, word))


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


@lru_cache(maxsize=2)
def _calibration_of(embedder: Embedder) -> Calibration:
    return calibrate(np.array([chunks[0].vector for chunks in embedder.passages([("", text) for text in SAMPLES])]))


class Embedding:
    """Loads the embedder on first use. After a failure, recall goes without it for a while."""

    PROBE = "The quick brown fox files its tax return in March."

    def __init__(self, name: str, load: Callable[[], Embedder] | None) -> None:
        self.name = name
        self.problem = None if load else "no embedder is set"
        self.wanted = load is not None
        self._load = load
        self._loaded: tuple[Embedder, Vector] | None = None
        self._calibration: Calibration | None = None
        self._retry_at = 0.0
        self._lock = threading.Lock()

    def loaded(self) -> tuple[Embedder, Vector]:
        """The embedder, and its vector for a fixed sentence, which tells it from another of the same name."""
        with self._lock:
            if self._load is None or time.monotonic() < self._retry_at:
                raise EmbedderUnavailable(self.problem)
            if self._loaded is None:
                embedder = self._guarded(self._load)
                self._loaded = embedder, self._guarded(lambda: embedder.query(self.PROBE).vector)
            self.problem = None
            return self._loaded

    def expect(self, speaker: str | None, text: str) -> None:
        """Only the local embedder works ahead: another may charge for a text that this process never asks for."""
        if self._loaded and isinstance(embedder := self._loaded[0], OnnxEmbedder) and len(text) < 10_000:
            embedder.expect(speaker or "", text)

    def calibration(self) -> Calibration:
        if self._calibration is None:
            embedder, _ = self.loaded()
            self._calibration = self._guarded(lambda: _calibration_of(embedder))
        return self._calibration

    def passages(self, texts: Sequence[tuple[str, str]]) -> list[list[Chunk]]:
        embedder, _ = self.loaded()
        return self._guarded(lambda: embedder.passages(texts))

    def query(self, text: str) -> Chunk:
        embedder, _ = self.loaded()
        return self._guarded(lambda: embedder.query(text))

    def _guarded(self, work: Callable[[], T]) -> T:
        try:
            return work()
        except Exception as error:  # a boundary: hubs, runtimes and endpoints each fail in their own way
            self.problem = f"the embedder {self.name} is unavailable ({explain(error, 160)})"
            self._retry_at = time.monotonic() + RETRY_SECONDS
            log.warning("Recall runs on keywords only: %s.", self.problem)
            raise EmbedderUnavailable(self.problem) from error
