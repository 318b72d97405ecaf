"""Keeps models in the user's cache folder.

All work happens in a `.partial` folder, and one rename publishes the result, so a model in the cache is whole.
"""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from runner.core.errors import RunError
from runner.inference.hub import HubModel, OnProgress

MOVE_HINT = "set XDG_CACHE_HOME to another folder"


def cached_path(model: HubModel, suffix: str = "") -> Path:
    import platformdirs

    return platformdirs.user_cache_path("cronograph") / "models" / f"{model.title}-{model.revision[:12]}{suffix}"


def obtain_files(model: HubModel, progress: OnProgress) -> Path:
    """The folder that holds the model's files, downloaded if this is their first use."""

    def build(workspace: Path, target: Path, progress: OnProgress) -> None:
        from runner.inference.download import download

        download(model, workspace, progress)
        workspace.replace(target)

    return build_once(model, "", build, progress)


def build_once(
    model: HubModel, suffix: str, build: Callable[[Path, Path, OnProgress], None], progress: OnProgress
) -> Path:
    """`build` gets a folder to work in, which outlasts a failure, and the path to publish. One process runs it."""
    import filelock

    target, workspace = cached_path(model, suffix), cached_path(model, ".partial")
    try:
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(cached_path(model, ".lock"))
            try:
                held = lock.acquire(blocking=False)
            except filelock.Timeout:
                progress(f"Waiting for another process to prepare {model.title}", 0, None)
                held = lock.acquire()
            with held:
                if not target.exists():
                    workspace.mkdir(exist_ok=True)
                    try:
                        build(workspace, target, _by_percent(progress))
                    finally:
                        with suppress(OSError):
                            workspace.rmdir()
    except OSError as error:
        message = f"Cannot store the embedded model in {target.parent}: {error.strerror or error}."
        raise RunError("model", message, f"Mend that, or {MOVE_HINT}.") from error
    # Every use tidies up, as the builder may have been killed right after its rename. Two may do so at once.
    shutil.rmtree(workspace, ignore_errors=True)
    return target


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
