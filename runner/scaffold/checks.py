"""The pre-commit hook and the CI job of a new repo."""

import json
import re
import shlex
import textwrap
from pathlib import Path

from runner.scaffold.origin import Origin
from runner.scaffold.writing import Changes, template, write_new

HOOK_ID = "cronograph-lint"


def add_hook(top: Path, folder: str, origin: Origin | None, changes: Changes) -> None:
    """`top` is that of the git repository, and `folder` the way from there to the root, or empty."""
    path = top / ".pre-commit-config.yaml"
    command = f"cronograph -C {shlex.quote(folder)} lint" if folder else "cronograph lint"
    entry = json.dumps(command, ensure_ascii=False) if folder else command
    if origin:
        hook = template("hook-remote.yaml", url=json.dumps(origin.url), rev=json.dumps(origin.rev))
        hook += f"      entry: {entry}\n" if folder else ""
    else:
        hook = template("hook-local.yaml", entry=entry)
    hook = textwrap.indent(hook, "  ")
    write_new({path: f"repos:\n{hook}".encode()}, changes)
    there = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    if HOOK_ID not in there or folder not in there:
        changes.notes.append(f"{path.name} was there already. Add the hook to its `repos`:\n\n{hook.rstrip()}")
    elif changes.files[path] == "wrote" and not origin:
        changes.notes.append("The hook runs the `cronograph` on your PATH, so everyone who commits must install it.")


def add_job(top: Path, folder: str, origin: Origin | None, changes: Changes) -> None:
    path = top / ".github" / "workflows" / f"{job_name(folder)}.yml"
    if origin and origin.github:
        steps = f"- uses: {origin.github}@{origin.rev}\n"
    else:
        steps = template("job-fetch.yml", source=json.dumps(ci_source(origin)), file=path.name)
    if folder:
        steps += f"  with:\n    root: {json.dumps(folder, ensure_ascii=False)}\n"
    job = template("job.yml") + textwrap.indent(steps, " " * 6)
    write_new({path: job.encode()}, changes)
    note_missing_source(top, path, changes)


def job_name(folder: str) -> str:
    return re.sub(r"[^\w.]+", "-", f"cronograph-{folder}").strip("-")


def ci_source(origin: Origin | None) -> str:
    """A runner has neither this machine's folders nor its SSH keys."""
    if origin and origin.url.startswith(("https://", "http://")):
        return f"{origin.url}@{origin.rev}"
    return f"https://github.com/{origin.github}@{origin.rev}" if origin and origin.github else ""


def note_missing_source(top: Path, path: Path, changes: Changes) -> None:
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines() if path.is_file() else []
    changes.notes += [
        f"No address is known that CI could fetch Cronograph from. The job fails until you fill in line {number} of "
        f"{path.relative_to(top).as_posix()}."
        for number, line in enumerate(lines, 1)
        if line.strip().startswith('CRONOGRAPH_SOURCE: ""')
    ]
