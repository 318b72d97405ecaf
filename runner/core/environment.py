"""The variables as one repo sees them: the real environment over the repo's `.env`.

A program may run several repos at once, so each thread of work knows whose it is. Libraries read `os.environ` for
themselves, and there they find the `.env` that was loaded last.

The daemon reads `.env` again for each run and delivery, so a key that is changed there needs no restart.
"""

import contextvars
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

from runner.core.errors import CronographError

P = ParamSpec("P")
T = TypeVar("T")

ENVIRONMENT_VARIABLE = "CRONOGRAPH_ENV"

_lock = threading.Lock()
_file = contextvars.ContextVar[Path]("env_file")
_last_good: dict[Path, dict[str, str]] = {}
_rejected: dict[Path, str] = {}
_exported: dict[str, str] = {}


def use_env_file(path: Path) -> None:
    """Read it again, and make it the one that this thread sees."""
    values = _read(path)
    _file.set(path)
    with _lock:
        for name, value in _exported.items():  # a daemon must stop using a key that was taken out
            if name not in values and os.environ.get(name) == value:
                del os.environ[name]
        ours = {name: value for name, value in values.items() if os.environ.get(name) in (None, _exported.get(name))}
        os.environ.update(ours)
        _exported.clear()
        _exported.update(ours)


def environment() -> dict[str, str]:
    with _lock:
        if (path := _file.get(None)) is None:
            return dict(os.environ)
        return _last_good[path] | {name: value for name, value in os.environ.items() if _exported.get(name) != value}


def variable(name: str) -> str:
    """One of `environment()`, or "" if it is not set, without copying all the others."""
    with _lock:
        value, path = os.environ.get(name), _file.get(None)
        if path is None or value not in (None, _exported.get(name)):
            return value or ""
        return _last_good[path].get(name, "")


def chosen_environment(root: Path | None) -> str | None:
    """From the real variable, else from the root's `.env`, of which nothing else is loaded."""
    with _lock:
        name = os.environ.get(ENVIRONMENT_VARIABLE)
        if name == _exported.get(ENVIRONMENT_VARIABLE):
            name = None
    # A `.env` that does not name it may be broken without stopping a command that needs no secret.
    if name is None and root and _mentions(root / ".env", ENVIRONMENT_VARIABLE):
        name = _read(root / ".env").get(ENVIRONMENT_VARIABLE)
    return (name or "").strip() or None


def _mentions(path: Path, name: str) -> bool:
    return path.is_file() and os.access(path, os.R_OK) and name.encode() in path.read_bytes().replace(b"\0", b"")


def in_this_repo(work: Callable[P, T]) -> Callable[P, T]:
    """For another thread. The rest of the context stays behind, or a graph would take the caller's for its parent."""
    path = _file.get(None)

    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        context = contextvars.Context()
        if path:
            context.run(_file.set, path)
        return context.run(work, *args, **kwargs)

    return run


def _read(path: Path) -> dict[str, str]:
    """A bad file stops a command from starting. A daemon that is running keeps the last good one, so alerts go on."""
    if path.is_file():
        from runner.core.env_file import read_env_file

        try:
            _last_good[path] = read_env_file(path)
        except CronographError as error:
            if path not in _last_good:
                raise
            from runner.core import events

            if _rejected.get(path) != str(error):
                events.error("env.rejected", error=str(error))
            _rejected[path] = str(error)
            return _last_good[path]
    else:
        _last_good[path] = {}
    _rejected.pop(path, None)
    return _last_good[path]
