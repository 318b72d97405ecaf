"""Publishes the built-in kinds as entry points, in the groups that plugins use."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class BuiltinEntryPoints(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        builtin = runpy.run_path(str(Path(self.root, "runner", "kinds", "builtin.py")))["BUILTIN"]
        metadata["entry-points"] = {f"cronograph.{group}": kinds for group, kinds in builtin.items()}
