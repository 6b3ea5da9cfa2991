"""Runs a BERT encoder in numpy, for a model that has safetensors weights and no ONNX file."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from wakeful.memory.recall.embedders import SMALL_PRODUCT, Vector

PLAIN_BERT = {
    "model_type": "bert",
    "architectures": ["BertModel"],
    "hidden_act": "gelu",
    "position_embedding_type": "absolute",
    "is_decoder": False,
}
"""What `config.json` must say, where it says anything."""
BLOCK = 16
"""How many of a matrix's columns are multiplied at once. See `_product`."""


@dataclass(frozen=True)
class BertConfig:
    layers: int
    heads: int
    epsilon: float

    @classmethod
    def read(cls, path: Path) -> "BertConfig":
        """Refuses any other architecture, which could load and then give wrong vectors."""
        config: dict[str, Any] = {"model_type": None, **json.loads(path.read_text(encoding="utf-8"))}
        for name, needed in PLAIN_BERT.items():
            if config.get(name, needed) != needed:
                raise ValueError(f"only plain BERT runs without an ONNX file, and its {name} is {config[name]}")
        return cls(config["num_hidden_layers"], config["num_attention_heads"], config.get("layer_norm_eps", 1e-12))


class BertEncoder:
    def __init__(self, config: BertConfig, weights: Path) -> None:
        self._config = config
        file: Any = safe_open(weights, framework="numpy")  # its methods have no annotations
        # This table is most of a multilingual model, so it stays on disk and a text reads only its own rows.
        self._words = file.get_slice("embeddings.word_embeddings.weight")
        if (kind := self._words.get_dtype()) not in ("F16", "F32"):
            raise ValueError(f"only F32 and F16 weights run without an ONNX file, and its are {kind}")
        names = file.keys()
        self._weights = {
            name: _arranged(name, file.get_tensor(name).astype(np.float32))
            for name in names
            if name.startswith(("embeddings.", "encoder.")) and "word_embeddings" not in name
        }

    def __call__(self, ids: Sequence[int]) -> Vector:
        """The last layer's state for each token."""
        states = np.concatenate([self._words[id_ : id_ + 1] for id_ in ids], dtype=np.float32)
        states += self._weights["embeddings.position_embeddings.weight"][: len(ids)]
        states += self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._norm("embeddings", states)
        for number in range(self._config.layers):
            states = self._layer(f"encoder.layer.{number}", states)
        return states

    def _layer(self, name: str, states: Vector) -> Vector:
        attended = self._dense(f"{name}.attention.output.dense", self._attend(f"{name}.attention.self", states))
        states = self._norm(f"{name}.attention.output", states + attended)
        inner = _gelu(self._dense(f"{name}.intermediate.dense", states))
        return self._norm(f"{name}.output", states + self._dense(f"{name}.output.dense", inner))

    def _attend(self, name: str, states: Vector) -> Vector:
        query, key, value = (
            self._dense(f"{name}.{part}", states).reshape(len(states), self._config.heads, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = _product(query, key.swapaxes(1, 2)) / math.sqrt(key.shape[-1])
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return _side_by_side(_product(shares / shares.sum(axis=-1, keepdims=True), value))

    def _dense(self, name: str, states: Vector) -> Vector:
        return _side_by_side(_product(states, self._weights[f"{name}.weight"])) + self._weights[f"{name}.bias"]

    def _norm(self, name: str, states: Vector) -> Vector:
        centred = states - states.mean(axis=-1, keepdims=True)
        scaled: Vector = centred / np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + self._config.epsilon)
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _arranged(name: str, tensor: Vector) -> Vector:
    """A dense layer's matrix as a stack of blocks, each of inputs by `BLOCK` outputs. Any other tensor as it is."""
    if tensor.ndim == 1 or name.startswith("embeddings."):
        return tensor
    outputs, inputs = tensor.shape
    return np.ascontiguousarray(tensor.reshape(-1, math.gcd(outputs, BLOCK), inputs).swapaxes(1, 2))


def _product(left: Vector, stack: Vector) -> Vector:
    """`left @ stack`, a few rows at a time, so that OpenBLAS stays on this thread.

    On busy cores its threads wait for each other, and a whole product takes up to 30 times as long.
    """
    step = max(SMALL_PRODUCT // stack[0].size, 1)
    return np.concatenate([left[..., at : at + step, :] @ stack for at in range(0, left.shape[-2], step)], axis=-2)


def _side_by_side(stack: Vector) -> Vector:
    return stack.swapaxes(0, 1).reshape(stack.shape[1], -1)


def _gelu(x: Vector) -> Vector:
    """The tanh form, since numpy has no `erf`. It is within 0.0005 of the exact one."""
    result: Vector = 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))
    return result
