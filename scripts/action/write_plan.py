"""Writes the plan to the job summary. If there can be none it writes why, so that no older plan stays on show."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

from job import annotate, append, plan_path

_LONGEST_ERROR = 4000  # `plan` makes a plan fit in a comment, but not an error
_NOT_REPLAYED = "\n> [!CAUTION]\n> The replay could not be run. The job's log says why.\n"


def main() -> int:
    base = os.environ["BASE"]
    if os.environ["BASE_OUTCOME"] != "success":
        return _no_plan("The base commit could not be fetched. The job's log says why.")
    if not base:
        annotate("notice", "This event has no base commit, so there is no plan.")
        return 0
    try:
        markdown, plan = _plan(base, "markdown"), json.loads(_plan(base, "json"))
    except subprocess.CalledProcessError as error:
        annotate("error", f"No plan could be made. {error.stderr}")
        return _no_plan(error.stderr)
    outcome = os.environ["REPLAY_OUTCOME"]
    replayed = _replay(base) if outcome == "success" else None
    failed = outcome != "skipped" and not replayed
    _publish(replayed or markdown + (_NOT_REPLAYED if failed else ""))
    entries = [*plan["workflows"].values(), *plan["schedules"].values()]
    if not (plan["errors"] or plan["settings"]["differences"] or any(one["change"] != "unchanged" for one in entries)):
        append("GITHUB_OUTPUT", "unchanged=true\n")
    return int(failed)


def _plan(base: str, form: str) -> str:
    return _run(base, "--format", form).stdout


def _replay(base: str) -> str | None:
    """The plan with its replay. It is run once, since it is paid for."""
    options = ["--format", "markdown", "--replay", os.environ["REPLAY"], "--max-cost", os.environ["MAX_COST"]]
    options += [f"--daemon={url}"] if (url := os.environ["DAEMON_URL"]) else []
    token = {"CRONOGRAPH_TOKEN": os.environ["DAEMON_TOKEN"]} if os.environ["DAEMON_TOKEN"] else {}
    try:
        done = _run(base, *options, **token)
    except subprocess.CalledProcessError as error:
        annotate("error", f"The replay could not be run. {error.stderr}")
        return None
    for line in done.stderr.splitlines():
        if line.startswith("Past runs could not be read."):
            annotate("warning", line)
    return done.stdout


def _run(base: str, *options: str, **variables: str) -> subprocess.CompletedProcess[str]:
    command = [str(Path(sys.executable).with_name("cronograph")), "-C", os.environ["ROOT"], "plan", "--base", base]
    variables |= {name: value for name, value in os.environ.items() if name not in (*variables, "DAEMON_TOKEN")}
    return subprocess.run([*command, *options], capture_output=True, encoding="utf-8", check=True, env=variables)


def _no_plan(why: str) -> int:
    code = textwrap.indent(
        "\n".join(why[:_LONGEST_ERROR].splitlines()), " " * 4
    )  # nothing can close an indented block from inside
    _publish(f"## Cronograph could make no plan\n\n{code}\n")
    return 1


def _publish(markdown: str) -> None:
    plan_path().write_text(markdown, encoding="utf-8")
    append("GITHUB_STEP_SUMMARY", markdown)


if __name__ == "__main__":
    sys.exit(main())
