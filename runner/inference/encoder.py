"""Runs a small ONNX model that reads a text, or a pair of texts, on this machine's CPU."""

import itertools
import os
import threading
from collections.abc import Iterator, Sequence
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

_loading = threading.Lock()
_loaded: dict[Path, "Encoder"] = {}


class Encoder:
    """Several threads may use one."""

    def __init__(self, weights: Path, tokenizer: Path) -> None:
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = usable_cores(), 3
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        draft = tokenizers.Tokenizer.from_file(tokenizer)
        draft.padding, draft.truncation = None, tokenizers.Truncation(_MOST_TOKENS)
        self._tokenizer = draft.compile()

    def run(
        self, texts: Sequence[str] | Sequence[tuple[str, str]], deadline: Deadline
    ) -> Iterator[tuple[list[int], "NDArray[Any]"]]:
        """Batch by batch, the places of some texts and the model's first output for them. Long texts are cut.

        A batch holds texts of one length, so nothing is padded.
        """
        import numpy as np

        encoded = [
            self._tokenizer.encode(_valid(one) if isinstance(one, str) else [*map(_valid, one)]) for one in texts
        ]
        lengths = [len(one.ids) for one in encoded]
        fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
        for length, group in itertools.groupby(sorted(range(len(texts)), key=lengths.__getitem__), lengths.__getitem__):
            while places := list(itertools.islice(group, _TOKENS_PER_BATCH // length)):
                deadline.check()
                feed = {
                    wanted.name: np.array([getattr(encoded[at], fields[wanted.name]) for at in places], np.int64)
                    for wanted in self._session.get_inputs()
                }
                yield places, self._session.run(None, feed)[0]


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
    weights = next(file.name for file in model.files if file.name.endswith(".onnx"))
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
