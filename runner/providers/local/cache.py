"""Keeps converted models in the user's cache folder.

All work happens in a `.partial` folder, and one rename publishes the result, so a `.gguf` in the cache is whole.
"""

import os
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

import filelock
import platformdirs

from runner.core.errors import RunError
from runner.providers.local.catalog import OTHER_MODEL_HINT, HubModel, OnProgress

_MOVE_HINT = "set XDG_CACHE_HOME to another folder"


def cached_path(model: HubModel) -> Path:
    return platformdirs.user_cache_path("cronograph") / "models" / f"{model.title}-{model.revision[:12]}.gguf"


def obtain(model: HubModel, progress: OnProgress) -> Path:
    """The model's GGUF file, downloaded and converted if this is its first use."""
    target = cached_path(model)
    workspace = target.with_suffix(".partial")
    try:
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(target.with_suffix(".lock"))
            try:
                held = lock.acquire(blocking=False)
            except filelock.Timeout:
                progress(f"Waiting for another process to prepare {model.title}", 0, None)
                held = lock.acquire()
            with held:
                if not target.exists():
                    _build(model, workspace, target, _by_percent(progress))
    except OSError as error:
        raise RunError(
            "model",
            f"Cannot store the embedded model in {target.parent}: {error.strerror or error}.",
            f"Mend that, or {_MOVE_HINT}. {OTHER_MODEL_HINT}",
        ) from error
    # Every use tidies up, as the builder may have been killed right after its rename. Two may do so at once.
    shutil.rmtree(workspace, ignore_errors=True)
    return target


def _build(model: HubModel, workspace: Path, target: Path, progress: OnProgress) -> None:
    from runner.providers.local.convert import convert
    from runner.providers.local.download import bytes_held, download

    draft = workspace / "draft"
    draft.unlink(missing_ok=True)
    _require_space(model, target.parent, model.download_size - bytes_held(model, workspace) + model.converted_size)
    workspace.mkdir(exist_ok=True)
    try:
        download(model, workspace, progress)
        convert(workspace, draft, partial(progress, f"Converting {model.title}"))
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        # What was downloaded stays for the next attempt.
        draft.unlink(missing_ok=True)
        with suppress(OSError):
            workspace.rmdir()


def _require_space(model: HubModel, folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise RunError(
            "model",
            f"The embedded model {model.title} needs {_spell_size(needed)} free in {folder}, "
            f"which has {_spell_size(free)}. Once converted it takes {_spell_size(model.converted_size)}.",
            f"Free some space, or {_MOVE_HINT}. {OTHER_MODEL_HINT}",
        )


def _spell_size(size: int) -> str:
    return f"{size / 1e9:,.2f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def _by_percent(progress: OnProgress) -> OnProgress:
    """Passes on one report per percent, so that each can be a line in a log."""
    last: tuple[str, int] | None = None

    def report(label: str, done: int, total: int | None) -> None:
        nonlocal last
        step = (label, done * 100 // total if total else done)
        if step != last:
            last = step
            progress(label, done, total)

    return report
