"""Refuses a job in which the action would be unsafe, or would pass with nothing checked. It runs before the install."""

import os
import sys
from pathlib import Path


def fault() -> str | None:
    if os.environ["GITHUB_EVENT_NAME"] == "pull_request_target":
        return "The tests run a pull request's Python, and pull_request_target would give it secrets. Use pull_request."
    for name in ("strict", "comment"):
        if os.environ[name.upper()] not in ("true", "false"):
            return f"The input `{name}` must be true or false."
    root = Path(os.environ["ROOT"])
    if not any((root / name).exists() for name in ("cronograph.yaml", "cronograph.yml", "workflows")):
        return (
            f"{str(root)!r} holds no cronograph.yaml or workflows/. Check out the repo first, or set the input `root`."
        )
    return None


if __name__ == "__main__" and (message := fault()):
    print(f"::error::{message}")
    sys.exit(1)
