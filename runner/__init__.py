"""LLM workflows as YAML in git. These names are the whole Python interface; every submodule is private."""

import importlib

TYPE_CHECKING = False  # spares every command the import of `typing`
if TYPE_CHECKING:
    from runner.base.errors import CronographError
    from runner.base.records import RunRecord
    from runner.runs.loaded import load_workflow

__all__ = ["CronographError", "RunRecord", "load_workflow"]
_MODULES = {"CronographError": "base.errors", "RunRecord": "base.records", "load_workflow": "runs.loaded"}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
