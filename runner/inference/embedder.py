"""Turns texts into vectors that lie close together when the texts mean the same. It knows English."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from runner.core.deadline import Deadline
from runner.inference.encoder import Encoder

Vectors = NDArray[np.float32]

_DIMENSIONS = 384
_LONGEST_TEXT = 1000
"""Limit: The first {} characters of a text are compared by meaning. The rest counts only by its words."""


def embed(encoder: Encoder, texts: Sequence[str], deadline: Deadline) -> Vectors:
    """A row of length 1 for each text, so the product of two rows is their cosine."""
    cut = [text[:_LONGEST_TEXT] for text in texts]
    rows = {text: row for row, text in enumerate(sorted(set(cut)))}
    vectors = np.empty((len(rows), _DIMENSIONS), np.float32)
    for places, tokens in encoder.run(list(rows), deadline):
        means = tokens.mean(axis=1)
        vectors[places] = means / np.linalg.norm(means, axis=1, keepdims=True)
    return vectors[[rows[text] for text in cut]]
