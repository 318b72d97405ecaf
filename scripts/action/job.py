"""What a step knows of its job, and how it speaks to it."""

import json
import os
from pathlib import Path
from typing import Any, Literal


def event() -> dict[str, Any]:
    return dict(json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes()))


def plan_path() -> Path:
    return Path(os.environ["WORK"]) / "plan.md"


def annotate(level: Literal["notice", "warning", "error"], message: str) -> None:
    print(f"::{level}::{' '.join(message.split()).replace('%', '%25')}")


def append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8") as file:
        file.write(text)
