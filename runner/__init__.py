"""LLM workflows as YAML in git. A program uses only these names. Every submodule but `plugins` is private."""

import importlib

TYPE_CHECKING = False  # spares every command the import of `typing`
if TYPE_CHECKING:
    from runner.core.errors import CronographError
    from runner.records.run import RunRecord
    from runner.runs.python_api import load_workflow

__all__ = ["CronographError", "RunRecord", "load_workflow"]
_MODULES = {"CronographError": "core.errors", "RunRecord": "records.run", "load_workflow": "runs.python_api"}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
