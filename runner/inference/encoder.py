"""Runs a small model that reads a text, or a pair of texts, on this machine's CPU."""

import itertools
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.inference.cache import cached_path, obtain_files
from runner.inference.cores import usable_cores
from runner.inference.hub import HubModel, OnProgress

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_TOKENS = 512
_TOKENS_PER_BATCH = 512
_BATCHES_HELD = 32

_Forward = Callable[[list[Any]], "NDArray[Any]"]
"""From tokenized texts of one length to the model's first output."""

_loading = threading.Lock()
_loaded: dict[Path, "Encoder"] = {}


class Encoder:
    """Several threads may use one."""

    def __init__(self, weights: Path, tokenizer: Path) -> None:
        import tokenizers

        self._forward = _onnx(weights) if weights.suffix == ".onnx" else _deberta(weights)
        # A batch for each core is faster than all cores on one batch, above all on a busy machine.
        self._threads = usable_cores() if weights.suffix == ".onnx" else 1
        draft = tokenizers.Tokenizer.from_file(tokenizer)
        draft.padding, draft.truncation = None, tokenizers.Truncation(_MOST_TOKENS)
        self._tokenizer = draft.compile()

    def run(
        self, texts: Sequence[str] | Sequence[tuple[str, str]], deadline: Deadline
    ) -> Iterator[tuple[list[int], "NDArray[Any]"]]:
        """Batch by batch, the places of some texts and the model's first output for them. Long texts are cut.

        A batch holds texts of one length, so nothing is padded.
        """
        encoded = [
            self._tokenizer.encode(_valid(one) if isinstance(one, str) else [*map(_valid, one)]) for one in texts
        ]
        lengths = [len(one.ids) for one in encoded]
        batches = []
        for length, group in itertools.groupby(sorted(range(len(texts)), key=lengths.__getitem__), lengths.__getitem__):
            while places := list(itertools.islice(group, _TOKENS_PER_BATCH // length)):
                batches.append(places)

        def forward(places: list[int]) -> "NDArray[Any]":
            deadline.check()
            return self._forward([encoded[at] for at in places])

        with ThreadPoolExecutor(self._threads) as pool:
            for start in range(0, len(batches), _BATCHES_HELD):
                some = batches[start : start + _BATCHES_HELD]
                yield from zip(some, (pool.map if self._threads > 1 else map)(forward, some), strict=True)


def _onnx(weights: Path) -> _Forward:
    import numpy as np
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}

    def forward(batch: list[Any]) -> Any:
        feed = {
            wanted.name: np.array([getattr(one, fields[wanted.name]) for one in batch], np.int64)
            for wanted in session.get_inputs()
        }
        return session.run(None, feed)[0]

    return forward


def _deberta(weights: Path) -> _Forward:
    import numpy as np

    from runner.inference.deberta import Deberta

    model = Deberta(weights)
    return lambda batch: np.stack([model.logits(one.ids) for one in batch])


def load(model: HubModel, progress: OnProgress, deadline: Deadline) -> Encoder:
    """Downloads it on first use, and keeps it for the life of the process. A failure is a `model` error."""
    try:
        folder = cached_path(model)
        folder = folder if os.path.isdir(folder) else deadline.call(lambda: obtain_files(model, progress))  # noqa: PTH112 - never raises
    except RunError as error:
        if error.kind != "timeout":
            raise
        message = f"The embedded model {model.title} was not downloaded in time."
        raise RunError("model", message, "The next run carries on with the download.") from error
    weights = next(file.name for file in model.files if file.name.endswith((".onnx", ".safetensors")))
    with _loading:
        if folder not in _loaded:
            try:
                _loaded[folder] = Encoder(folder / weights, folder / "tokenizer.json")
            except ImportError as error:
                message = f"Cannot load the embedded model {model.title}: {error}."
                raise RunError("model", message, "Install Cronograph again.") from error
            except Exception as error:  # onnxruntime's errors have no narrower base
                message = f"Cannot load the embedded model {model.title}: its files are damaged."
                raise RunError("model", message, f"Delete {folder}, and it is downloaded again.") from error
        return _loaded[folder]


def _valid(text: str) -> str:
    """The tokenizer refuses half of a surrogate pair."""
    return text.encode(errors="replace").decode()
