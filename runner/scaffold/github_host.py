"""The scheduled GitHub Actions job that runs a repo's schedules with no server.

The ledger goes in the cache, because an artifact is open to every reader and a pull request can upload one of the same
name. A branch would need a token that can push, in the job that runs the repo's Python.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from runner.core.times import now
from runner.language.mounts import family
from runner.language.repo import Repo
from runner.language.schedule import Schedule
from runner.lint.preflight import require_clean
from runner.scaffold.checks import ci_source, job_name, note_missing_source
from runner.scaffold.host_times import cron_lines
from runner.scaffold.origin import Origin
from runner.scaffold.writing import Changes, template, write_new
from runner.security.secrets import REFERENCE

_SHORTEST_CATCH_UP = 2 * 3600  # the spare start is over an hour after the slot, and may itself be late
_OWN = {"CRONOGRAPH_DATABASE_URL", "CRONOGRAPH_ENV"}


def add_host(top: Path, folder: str, origin: Origin | None, changes: Changes) -> None:
    repo = Repo(top / folder)
    require_clean(repo, schedules=repo.schedule_paths)
    schedules = [one for one in map(repo.schedule, repo.schedule_paths) if one.enabled]
    timed = [one for one in schedules if one.timed]
    names = sorted(set(_secret_names(repo, schedules)) - _OWN)
    crons = [f'- cron: "{line}"' for line in cron_lines((one.usual_timing(repo.settings) for one in timed), now())]
    passed = [f"{name}: ${{{{ secrets.{_stored_as(name)} }}}}" for name in names]
    name = f"{job_name(folder)}-run"
    path = top / ".github" / "workflows" / f"{name}.yml"
    job = template(
        "host.yml",
        name=name,
        crons="\n    ".join(crons),
        source=json.dumps(ci_source(origin)),
        root=json.dumps(folder or ".", ensure_ascii=False),
        secrets="".join(f"\n          {line}" for line in passed),
    )
    write_new({path: job.encode()}, changes)
    note_missing_source(top, path, changes)
    there = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    if lacking := [line for line in (*crons, *passed) if line not in there]:
        listed = "\n".join(f"  {line}" for line in lacking)
        changes.notes.append(f"{path.name} was there already. Today's schedules also need these lines:\n\n{listed}")
    commands = ["openssl rand -hex 32 | gh secret set CRONOGRAPH_STATE_KEY"] if changes.files[path] == "wrote" else []
    commands += [f"gh secret set {_stored_as(name)}" for name in names if name != "GITHUB_TOKEN"]
    if commands:
        changes.notes.append("The job needs these secrets on GitHub:\n\n" + "\n".join(f"  {one}" for one in commands))
    changes.notes += _cautions(schedules, timed)


def _stored_as(name: str) -> str:
    """GitHub keeps the names that start with GITHUB_ for itself."""
    return f"MY_{name}" if name.upper().startswith("GITHUB_") and name != "GITHUB_TOKEN" else name


def _secret_names(repo: Repo, schedules: list[Schedule]) -> Iterator[str]:
    used = {schedule.workflow for schedule in schedules}
    members = [member for name in used for member in family(repo, repo.workflow(name))]
    for file in (*members, *schedules, repo.settings):
        for _, text in (*file.marked["url"], *file.marked["credential"]):
            yield from REFERENCE.findall(text)
    for member in members:
        for calls in (calls for node in member.nodes.values() for calls in node.model_calls()):
            for model in (one for one in repo.settings.ladder(calls.model or member.model) if not one.api_key):
                variables = repo.registry.kinds("providers")[model.provider]().variables
                yield from (names[0] for option, names in variables.items() if option.endswith("api_key"))


def _cautions(schedules: list[Schedule], timed: list[Schedule]) -> Iterator[str]:
    cautions = {
        "A job's files are gone when it ends. Deliver these by mail, chat or webhook, and not only to a file": [
            one for one in schedules if one.deliver and all(target.key == "file" for target in one.deliver)
        ],
        "GitHub starts jobs late, and drops some. Give these a `catch_up` of at least 2h": [
            one for one in timed if one.catch_up < _SHORTEST_CATCH_UP
        ],
        "A job cannot receive webhooks, so none will start these": [
            one for one in schedules if one.on and one.on.webhook
        ],
    }
    return (f"{text}: {', '.join(one.name for one in some)}." for text, some in cautions.items() if some)
