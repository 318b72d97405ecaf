"""Runs a DeBERTa-v3 classifier of pairs of texts with NumPy, straight from its published weights."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

_MOST_TOKENS = 512
_HEAD_WIDTH = 64
_BUCKETS = 256


class Deberta:
    """Several threads may use one."""

    def __init__(self, weights: Path) -> None:
        self._weights = _read(weights)
        distances = self._norm("encoder", self._weights["encoder.rel_embeddings.weight"])
        depth = sum(name.endswith("query_proj.bias") for name in self._weights)
        self._layers = {
            layer: (self._heads(layer, "query", distances), self._heads(layer, "key", distances))
            for layer in (f"encoder.layer.{number}" for number in range(depth))
        }

    def logits(self, ids: Sequence[int]) -> Matrix:
        """One for each of the model's labels."""
        hidden = self._norm("embeddings", self._weights["embeddings.word_embeddings.weight"][np.array(ids)])
        buckets = _distance_buckets(len(ids))
        for layer in self._layers:
            attended = self._dense(f"{layer}.attention.output.dense", self._attend(layer, hidden, buckets))
            hidden = self._norm(f"{layer}.attention.output", hidden + attended)
            inner = _gelu(self._dense(f"{layer}.intermediate.dense", hidden))
            hidden = self._norm(f"{layer}.output", hidden + self._dense(f"{layer}.output.dense", inner))
        return self._dense("classifier", _gelu(self._dense("pooler.dense", hidden[0])))

    def _attend(self, layer: str, hidden: Matrix, buckets: NDArray[np.intp]) -> Matrix:
        """A score has three terms: content to content, content to distance, and distance to content."""
        query, key, value = (self._heads(layer, part, hidden) for part in ("query", "key", "value"))
        low, high = buckets.min(), buckets.max() + 1
        distance_query, distance_key = (part[:, low:high].mT for part in self._layers[layer])
        starts = np.arange(len(hidden)) * (high - low) - low
        scores = query @ key.mT
        scores += (query @ distance_key).reshape(len(query), -1).take(buckets + starts[:, None], axis=1)
        scores += (key @ distance_query).reshape(len(query), -1).take(buckets + starts[None, :], axis=1)
        scores /= math.sqrt(3 * _HEAD_WIDTH)
        return (_softmax(scores) @ value).swapaxes(0, 1).reshape(hidden.shape)

    def _heads(self, layer: str, part: str, rows: Matrix) -> Matrix:
        projected = self._dense(f"{layer}.attention.self.{part}_proj", rows)
        return projected.reshape(len(rows), -1, _HEAD_WIDTH).swapaxes(0, 1)

    def _dense(self, name: str, rows: Matrix) -> Matrix:
        return rows @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, name: str, rows: Matrix) -> Matrix:
        scaled: Matrix = (rows - rows.mean(-1, keepdims=True)) / np.sqrt(rows.var(-1, keepdims=True) + 1e-7)
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _read(path: Path) -> dict[str, Matrix]:
    """Mapped, not loaded: most of the file is a table of words, of which few are needed."""
    data = np.asarray(np.memmap(path, mode="r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    return {
        name.removeprefix("deberta."): data[start:][slice(*entry["data_offsets"])].view("<f4").reshape(entry["shape"])
        for name, entry in json.loads(data[8:start].tobytes()).items()
        if entry.get("dtype") == "F32"
    }


def _distance_buckets(length: int) -> NDArray[np.intp]:
    """For each pair of tokens. Short distances have a bucket each, and long ones share them on a log scale."""
    distance = np.subtract.outer(np.arange(length), np.arange(length))
    near = _BUCKETS // 2
    growth = np.log(np.maximum(abs(distance), near) / near) / math.log((_MOST_TOKENS - 1) / near)
    bucket = np.where(abs(distance) <= near, distance, np.sign(distance) * (np.ceil(growth * (near - 1)) + near))
    return np.asarray(np.clip(bucket + _BUCKETS, 0, 2 * _BUCKETS - 1), np.intp)


def _gelu(x: Matrix) -> Matrix:
    """The usual approximation, since NumPy has no error function."""
    return np.asarray(0.5 * x * (1 + np.tanh(x * (0.7978845608 + 0.0356774081 * x * x))), np.float32)


def _softmax(x: Matrix) -> Matrix:
    powers: Matrix = np.exp(x - x.max(-1, keepdims=True))
    powers /= powers.sum(-1, keepdims=True)
    return powers
