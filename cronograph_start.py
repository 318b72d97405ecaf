"""Starts the command with the `runner` that is beside this file, even if a user's own comes first on the path."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec


def main() -> None:
    spec = PathFinder.find_spec("runner", [os.path.dirname(__file__)])  # noqa: PTH120 - pathlib is slow to import
    assert spec and spec.loader
    package = sys.modules["runner"] = module_from_spec(spec)
    spec.loader.exec_module(package)
    from runner import cli

    cli.main()
