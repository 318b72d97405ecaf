"""The job that lints, plans and tests on GitLab."""

import json
from pathlib import Path

from runner.scaffold.checks import ci_source, job_name, note_missing_source
from runner.scaffold.origin import Origin
from runner.scaffold.writing import Changes, template, write_new


def add_gitlab_job(top: Path, folder: str, origin: Origin | None, changes: Changes) -> None:
    name, path = job_name(folder), top / ".gitlab-ci.yml"
    root = json.dumps((folder or ".").replace("$", "$$"), ensure_ascii=False)  # GitLab expands a single `$`
    job = template("gitlab.yml", name=name, source=json.dumps(ci_source(origin)), root=root).encode()
    write_new({path: job}, changes)
    there = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    if f"{name}:" not in there.splitlines():
        own = f".gitlab/{name}.yml"
        write_new({(path := top / own): job}, changes)
        if own not in there:
            changes.notes.append(
                "Your .gitlab-ci.yml is as it was. Add the job to it, and keep `test` among its `stages`:\n\n"
                f"  include:\n    - local: {own}"
            )
    note_missing_source(top, path, changes)
