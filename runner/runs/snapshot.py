"""The files that a run uses, packed so that it can resume after they have changed, or on another machine."""

import io
import os
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from runner.content.values import Value
from runner.core.errors import Refused
from runner.core.files import is_inside
from runner.language.mounts import family
from runner.language.paths import references
from runner.language.repo import SUFFIXES, Repo
from runner.language.schedule import Schedule
from runner.language.workflow import Workflow

MAX_BYTES = 200_000_000
"""Limit: The ledger stores up to {:size} of files for a run by hand that can wait, or for a commit on PostgreSQL. With
more, the run is refused or the commit is rejected.
"""
_WHOLE_BYTES = 20_000_000
"""Limit: On PostgreSQL, a commit's whole tree is stored if it is within {:size}. Otherwise only the files that its
schedules are seen to use are stored.
"""
_NEVER = ("__pycache__", "node_modules")


def pack(repo: Repo, workflow: Workflow, schedule: str | None, inputs: Mapping[str, Value]) -> bytes:
    wanted = {*repo.settings_paths, *(_files_of(repo.schedule(schedule)) if schedule else ())}
    for member in family(repo, workflow):
        wanted.update(_used_by(repo, member, inputs))
    return _archive(repo, wanted, f"A run that can wait keeps a copy of its files, and those of {workflow.name!r} are")


def pack_commit(repo: Repo) -> bytes:
    """A small checkout whole. Of a large one, only what its schedules are seen to use."""
    wanted = set(repo.root.rglob("*"))
    if sum(path.lstat().st_size for path in wanted) > _WHOLE_BYTES:
        wanted = set(repo.settings_paths)
    schedules = [repo.schedule(name) for name in repo.schedule_paths]
    wanted.update(path for schedule in schedules for path in _files_of(schedule))
    for schedule in {(one.workflow, repr(one.inputs)): one for one in schedules}.values():
        for member in family(repo, repo.workflow(schedule.workflow)):
            wanted.update(_used_by(repo, member, schedule.inputs))
    return _archive(
        repo, wanted, "Daemons share a commit's files through the ledger, and those that its schedules use are"
    )


def _archive(repo: Repo, wanted: set[Path], subject: str) -> bytes:
    """The same files give the same bytes."""
    paths = sorted({Path(os.path.normpath(path)) for path in wanted if is_inside(path, repo.root)})
    if sum(path.stat().st_size for path in paths if path.is_file()) > MAX_BYTES:
        raise Refused(f"{subject} over 200 MB.", "Move large data out of the repo, such as into a database server.")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in paths:
            if path.is_file():
                entry = zipfile.ZipInfo(repo.relative(path))
                entry.external_attr = (0o755 if path.stat().st_mode & 0o100 else 0o644) << 16
                archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
            elif path.is_dir() and path != repo.root:
                archive.mkdir(repo.relative(path))
    return packed.getvalue()


def unpack(archive: bytes, folder: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        for entry in files.infolist():
            path = Path(files.extract(entry, folder))
            if entry.external_attr >> 16 & 0o100:
                path.chmod(0o755)


def _files_of(schedule: Schedule) -> list[Path]:
    return [schedule.document.path, *(reference.path for reference in references(schedule))]


def _used_by(repo: Repo, workflow: Workflow, inputs: Mapping[str, Value]) -> Iterator[Path]:
    yield workflow.document.path
    if folder := repo.own_folder(workflow.name):
        checks = {path for kind in ("tests", "eval") for path in repo.case_files(workflow.name, kind)}
        yield from (path for path in _below(folder) if path not in checks)
    if any(tool.reads_every_workflow for tool in workflow.tools.values()):
        yield from (paths[0] for paths in repo.workflow_paths.values())
    for reference in references(workflow):
        yield reference.path
        if reference.role == "glob":
            yield from (path for path in workflow.folder.glob(reference.written) if not path.name.startswith("."))
        elif reference.role == "folder" and reference.at[0] == "tools":  # a git source's folder is only a name
            yield from _below(reference.path)
        elif reference.role == "function":  # what it imports, and the data beside it
            yield from (path for path in _below(repo.root) if path.suffix == ".py")
            yield from (path for path in reference.path.parent.glob("[!.]*") if path.suffix not in SUFFIXES)
    for given in inputs.values():  # a fetch may read a path that an input names
        for text in given if isinstance(given, list) else [given]:
            if isinstance(text, str) and os.path.isfile(workflow.folder / text) and not Path(text).name.startswith("."):  # noqa: PTH113
                yield workflow.folder / text


def _below(folder: Path) -> Iterator[Path]:
    """Hidden files are left out, `.env` among them, and so are virtual environments."""
    for parent, folders, files in os.walk(folder):
        folders[:] = [] if "pyvenv.cfg" in files else [f for f in folders if not f.startswith(".") and f not in _NEVER]
        yield from (Path(parent, name) for name in files if not name.startswith("."))
