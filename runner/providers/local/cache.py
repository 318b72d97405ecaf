"""Downloads a chat model and converts it, once. Only the GGUF file is kept."""

import os
import shutil
from functools import partial
from pathlib import Path

from runner.core.errors import RunError
from runner.inference.cache import MOVE_HINT, build_once
from runner.inference.hub import HubModel, OnProgress
from runner.providers.local.catalog import OTHER_MODEL_HINT


def obtain(model: HubModel, progress: OnProgress) -> Path:
    """The model's GGUF file, downloaded and converted if this is its first use."""
    try:
        return build_once(model, ".gguf", partial(_build, model), progress)
    except RunError as error:
        if error.kind == "model" and OTHER_MODEL_HINT not in error.hint:
            error.hint = f"{error.hint} {OTHER_MODEL_HINT}".strip()
        raise


def _build(model: HubModel, workspace: Path, target: Path, progress: OnProgress) -> None:
    from runner.inference.download import bytes_held, download
    from runner.providers.local.convert import convert

    draft = workspace / "draft"
    draft.unlink(missing_ok=True)
    _require_space(model, target.parent, model.download_size - bytes_held(model, workspace) + _converted_size(model))
    try:
        download(model, workspace, progress)
        convert(workspace, draft, partial(progress, f"Converting {model.title}"))
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        # What was downloaded stays for the next attempt.
        draft.unlink(missing_ok=True)


def _converted_size(model: HubModel) -> int:
    """An upper bound: Q8_0 keeps 34 bytes for each 64 of bfloat16, and the vocabulary is stored with it."""
    return sum(file.size * 54 // 100 if file.name.endswith(".safetensors") else file.size for file in model.files)


def _require_space(model: HubModel, folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise RunError(
            "model",
            f"The embedded model {model.title} needs {_spell_size(needed)} free in {folder}, "
            f"which has {_spell_size(free)}. Once converted it takes {_spell_size(_converted_size(model))}.",
            f"Free some space, or {MOVE_HINT}.",
        )


def _spell_size(size: int) -> str:
    return f"{size / 1e9:,.2f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
