"""Refuses a job in which the action would be unsafe, or would pass with nothing checked. It runs before the install."""

import json
import os
import re
import sys
from pathlib import Path


def fault() -> str | None:
    if os.environ["GITHUB_EVENT_NAME"] == "pull_request_target":
        return "The tests run a pull request's Python, and pull_request_target would give it secrets. Use pull_request."
    for name in ("strict", "comment"):
        if os.environ[name.upper()] not in ("true", "false"):
            return f"The input `{name}` must be true or false."
    if not re.fullmatch("[0-9]|[1-4][0-9]|50", os.environ["REPLAY"]):
        return "The input `replay` must be a number of runs from 0 to 50."
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", os.environ["MAX_COST"]):
        return "The input `max-cost` must be an amount of dollars, such as 0.50."
    root = Path(os.environ["ROOT"])
    if not any((root / name).exists() for name in ("cronograph.yaml", "cronograph.yml", "workflows")):
        return (
            f"{str(root)!r} holds no cronograph.yaml or workflows/. Check out the repo first, or set the input `root`."
        )
    return None


def why_no_replay() -> str | None:
    """A replay runs the pull request's code with the job's keys, and shows real briefs."""
    if os.environ["GITHUB_EVENT_NAME"] != "pull_request":
        return "this is not a pull request"
    pull = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())["pull_request"]
    if (pull["head"]["repo"] or {}).get("full_name") != os.environ["GITHUB_REPOSITORY"]:  # null once a fork is deleted
        return "this pull request is from a fork"
    if os.environ.get("GITHUB_ACTOR") == "dependabot[bot]":
        return "Dependabot's pull requests get no secrets"
    return None


def main() -> int:
    if message := fault():
        print(f"::error::{message}")
        return 1
    if os.environ["REPLAY"] == "0":
        return 0
    if reason := why_no_replay():
        print(f"::notice::Nothing is replayed, as {reason}.")
        return 0
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as outputs:
        outputs.write("replay=true\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
