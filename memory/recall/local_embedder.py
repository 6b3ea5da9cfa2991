"""The local embedder, which also gives a vector for each token."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import regex

from wakeful.cognition.language.words import STOP_WORDS, fold
from wakeful.memory.recall.bert import BertConfig, BertEncoder
from wakeful.memory.recall.embedders import MAX_CHUNKS, Chunk, Vector, unit
from wakeful.memory.recall.model_files import fetch, first_of, is_folder

CHUNK_TOKENS = 128
SAFETENSORS = "model.safetensors"
_ONNX = ("model_quantized.onnx", "model_quint8_avx2.onnx", "model.onnx")
WEIGHTS = (*(f"onnx/{file}" for file in _ONNX), *_ONNX, SAFETENSORS)
"""In order of preference. A quantized file is a quarter of the size. The AVX2 one runs on other processors too."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_SPACED_WORD = regex.compile(rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+", regex.VERSION1)
_SPACE_TOKEN = "▁"
"""SentencePiece's mark for the start of a word. As a token by itself, it has the offsets of the letter after it."""


class LocalEmbedder:
    """A sentence encoder from a Hugging Face repository or a folder, with mean pooling."""

    def __init__(self, name: str) -> None:
        from tokenizers import Tokenizer

        self.name = name
        self._tokenizer = Tokenizer.from_file(str(fetch(name, "tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._opening, *_, self._closing = self._tokenizer.encode("a").ids
        self.weights = first_of(name, WEIGHTS)
        self._encode: Callable[[Sequence[int]], Vector]
        if self.weights == SAFETENSORS:
            config = BertConfig.read(fetch(name, "config.json"))  # first, so that a refusal saves the download
            self._encode = BertEncoder(config, fetch(name, self.weights))
        else:
            self._encode = _OnnxEncoder(fetch(name, self.weights))

    def passages(self, texts: Sequence[tuple[str, str]]) -> list[list[Chunk]]:
        # One text at a time: padded batches are slower on a CPU, and would make a vector depend on its batch.
        return [self._chunks(f"{speaker}: " if speaker else "", text, MAX_CHUNKS) for speaker, text in texts]

    def query(self, text: str) -> Chunk:
        return self._chunks("", text, 1)[0]

    def _chunks(self, label: str, text: str, most: int) -> list[Chunk]:
        lead = self._tokenizer.encode(label, add_special_tokens=False).ids[:16] if label else []
        room = CHUNK_TOKENS - len(lead) - 2
        encoding = self._tokenizer.encode(text[: most * room * 12], add_special_tokens=False)
        ids, offsets = encoding.ids[: most * room], encoding.offsets
        words = _words(text, encoding.tokens[: len(ids)], offsets[: len(ids)])
        size = math.ceil(len(ids) / math.ceil(len(ids) / room)) if ids else 1
        chunks = []
        for first in range(0, max(len(ids), 1), size):
            part = ids[first : first + size]
            states = self._encode([self._opening, *lead, *part, self._closing])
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


class _OnnxEncoder:
    def __init__(self, model: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
        self._inputs = [found.name for found in self._session.get_inputs()]

    def __call__(self, ids: Sequence[int]) -> Vector:
        row = np.array([ids], dtype=np.int64)
        feed = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        states: Vector = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        return states


def local_embedder(name: str) -> LocalEmbedder:
    """The minds of one process share a published model. A folder is read again, since its files may have changed."""
    return LocalEmbedder(name) if is_folder(name) else _published(name)


_published = lru_cache(maxsize=2)(LocalEmbedder)


def _words(text: str, tokens: Sequence[str], offsets: Sequence[tuple[int, int]]) -> list[str]:
    """The folded word that each token is part of, or "" if the token carries no meaning.

    In a script with no spaces it is the token's own text. The tokenizer's idea of a word would not do, since
    SentencePiece splits only at spaces.
    """
    word_at: dict[int, str] = {}
    for match in _SPACED_WORD.finditer(text, endpos=offsets[-1][1] + 64 if offsets else 0):
        word_at.update(dict.fromkeys(range(*match.span()), fold(match[0])))
    words = []
    for token, (start, end) in zip(tokens, offsets, strict=True):
        word = next((word_at[at] for at in range(start, end) if at in word_at), None) or fold(text[start:end].strip())
        is_meaningful = token != _SPACE_TOKEN and word not in STOP_WORDS and any(map(str.isalnum, word))
        words.append(word if is_meaningful else "")
    return words
