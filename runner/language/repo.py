"""Finds a repo's files by name, and reads each at most once."""

import functools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from runner.core.environment import chosen_environment
from runner.core.errors import Refused, suggest
from runner.core.files import is_inside
from runner.kinds.registry import Registry
from runner.language.document import Document, read_document
from runner.language.file import File
from runner.language.schedule import Schedule
from runner.language.settings import Settings
from runner.language.views import MOST_ENVIRONMENTS, entries_of, has_entries, schedule_view, settings_view
from runner.language.workflow import Workflow
from runner.language.yaml_tree import Fault

F = TypeVar("F", bound=File)
SUFFIXES = (".yaml", ".yml")
_IN_A_FOLDER = ("workflow.", "tests.", "eval.")


def _either_suffix(folder: Path, stem: str) -> list[Path]:
    return [folder / name for suffix in SUFFIXES if os.path.lexists(f"{folder}/{(name := stem + suffix)}")]


def find_root(start: Path, fallback: Path | None = None) -> Path:
    """The nearest folder, going up, that holds the settings or `workflows/`."""
    for folder in (start, *start.parents):
        # `.github/workflows/` is GitHub's, not ours.
        if _either_suffix(folder, "cronograph") or ((folder / "workflows").is_dir() and folder.name != ".github"):
            return folder
    if fallback:
        return fallback
    raise Refused(
        f"No cronograph.yaml or workflows/ folder was found in {start} or above it.",
        "Run `cronograph init` to make a repo, or name one with -C.",
    )


def _entries(folder: Path) -> list[Path]:
    names = sorted(os.listdir(folder)) if folder.is_dir() else []  # noqa: PTH208 - paths are slow to sort
    return [folder / name for name in names if not name.startswith(".")]


def _is_misnamed(path: Path) -> bool:
    """As `x.YAML`, or the `x.yaml.txt` that Notepad saves."""
    return path.suffix not in SUFFIXES and path.name.lower().removesuffix(".txt").endswith(SUFFIXES)


class Repo:
    """Names map to lists of paths because two files may claim one name, which lint reports."""

    def __init__(self, root: Path, environment: str | None = None) -> None:
        self.root, self.environment = root.resolve(), environment
        self.copies: dict[str, Workflow] = {}
        """What mounts with overrides run, as `mounts.mounted` has made them."""
        self._documents: dict[Path, Document] = {}
        self._folders: dict[Path, bool] = {}
        self._built: dict[tuple[Path, str], File] = {}

    def under(self, environment: str | None) -> "Repo":
        """The same files in another environment."""
        if environment == self.environment:
            return self
        other = Repo(self.root, environment)
        other._documents = self._documents
        return other

    @functools.cached_property
    def environments(self) -> list[str]:
        """The names that the settings declare, as they are written."""
        data = self.document(self.settings_paths[0]).data if self.settings_paths else None
        named = data.get("environments") if isinstance(data, dict) else None
        return list(named)[:MOST_ENVIRONMENTS] if isinstance(named, dict) else []  # lint refuses more

    def require_environment(self) -> None:
        """Settings that cannot be read are left for lint to explain."""
        unreadable = self.settings_paths and self.document(self.settings_paths[0]).faults
        if self.environment and self.environment not in self.environments and not unreadable:
            near = suggest(self.environment, self.environments, "environments")
            hint = f"{near} They are declared under `environments` in cronograph.yaml."
            raise Refused(f"There is no environment {self.environment!r}.", hint)

    @functools.cached_property
    def settings_paths(self) -> list[Path]:
        return _either_suffix(self.root, "cronograph")

    @functools.cached_property
    def workflow_paths(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for path in _entries(self.root / "workflows"):
            if path.is_dir():
                if inside := _either_suffix(path, "workflow"):
                    found.setdefault(path.name, []).extend(inside)
            elif path.suffix in SUFFIXES and not path.stem.endswith((".tests", ".eval")):
                found.setdefault(path.stem, []).append(path)
        return found

    @functools.cached_property
    def schedule_files(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for path in _entries(self.root / "schedules"):
            if path.suffix in SUFFIXES:
                found.setdefault(path.stem, []).append(path)
        return found

    @functools.cached_property
    def entries(self) -> dict[str, dict[str, str]]:
        """For each file with `for_each`, the name of the schedule that each entry makes."""
        found = {stem: entries_of(self.document(paths[0])) for stem, paths in self.schedule_files.items()}
        return {stem: {entry: f"{stem}.{entry}" for entry in entries} for stem, entries in found.items() if entries}

    @functools.cached_property
    def schedule_paths(self) -> dict[str, list[Path]]:
        """Every schedule, with each entry of a `for_each` as one. A file keeps its name against an entry."""
        found: dict[str, list[Path]] = {}
        for stem, paths in self.schedule_files.items():
            if stem in self.entries:
                found |= {name: paths for name in self.entries[stem].values() if name not in found}
            else:
                found[stem] = paths
        return found

    def members(self, name: str) -> list[str]:
        """The schedules of the `for_each` family of that name, or the one schedule, or none."""
        if name in self.entries:
            return list(self.entries[name].values())
        return [name] if name in self.schedule_paths else []

    def unread_files(self) -> list[Path]:
        """Files that look like a schedule, a workflow or its tests, in a place or under a name that is never read."""
        found = [path for folder in _entries(self.root / "schedules") for path in _entries(folder)]
        for entry in _entries(self.root / "workflows"):
            if entry.stem.endswith((".tests", ".eval")) and entry.stem.rpartition(".")[0] not in self.workflow_paths:
                found.append(entry)
            elif entry.name not in self.workflow_paths:
                inside = (path for path in _entries(entry) if path.suffix in SUFFIXES)
                found += [
                    path for path in inside if isinstance(data := self.document(path).data, dict) and "nodes" in data
                ]
        return [path for path in found if path.suffix in SUFFIXES] + list(filter(_is_misnamed, self._named_by_us()))

    def _named_by_us(self) -> Iterator[Path]:
        """The files whose names decide whether they are read."""
        yield from _entries(self.root / "schedules")
        yield from (path for path in _entries(self.root) if path.name.lower().startswith("cronograph."))
        for entry in _entries(self.root / "workflows"):
            yield entry
            yield from (path for path in _entries(entry) if path.name.lower().startswith(_IN_A_FOLDER))

    def own_folder(self, workflow: str) -> Path | None:
        """The folder of a workflow that has one to itself."""
        folder = self.workflow_path(workflow).parent
        return None if folder == self.root / "workflows" else folder

    def case_files(self, workflow: str, kind: str) -> list[Path]:
        """A workflow's `tests` or `eval` file."""
        folder = self.own_folder(workflow)
        return _either_suffix(folder, kind) if folder else _either_suffix(self.root / "workflows", f"{workflow}.{kind}")

    def workflow_path(self, name: str) -> Path:
        return _path_of(name, self.workflow_paths, "workflow")

    def schedule_path(self, name: str) -> Path:
        if name not in self.schedule_paths:
            if members := self.members(name):
                some = ", ".join(members[:5]) + (", ..." if len(members) > 5 else "")
                raise Refused(f"{name!r} is a family of schedules.", f"Name one of them: {some}.")
            if (paths := self.schedule_paths.get(name.rpartition(".")[0])) and (
                self.document(paths[0]).faults or has_entries(self.document(paths[0]))
            ):
                raise Refused(
                    f"{self.relative(paths[0])} cannot be read, so there is no {name!r}.", "Run `cronograph lint`."
                )
        return _path_of(name, self.schedule_paths, "schedule")

    def relative(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def document(self, path: Path) -> Document:
        if path not in self._documents:
            if is_inside(path, self.root) if os.path.islink(path) else self._holds(path.parent):  # noqa: PTH114
                self._documents[path] = read_document(path)
            else:
                fault = Fault("path-escape", (1, 1), "The file is a link that leaves the repo.", "Copy it in.")
                self._documents[path] = Document(path, "", None, (fault,))
        return self._documents[path]

    def _holds(self, folder: Path) -> bool:
        if folder not in self._folders:
            self._folders[folder] = is_inside(folder, self.root)
        return self._folders[folder]

    @functools.cached_property
    def registry(self) -> Registry:
        """From the settings as they are written, since a plugin's kinds are needed to check those too."""
        data = self.document(self.settings_paths[0]).data if self.settings_paths else None
        named = data.get("plugins") if isinstance(data, dict) else None
        return Registry(name for name in (named if isinstance(named, list) else ()) if isinstance(name, str))

    # Those below expect a file that lint has passed.

    @functools.cached_property
    def settings(self) -> Settings:
        return self.load(Settings, "cronograph", self.settings_paths[0]) if self.settings_paths else Settings()

    def workflow(self, name: str) -> Workflow:
        return self.load(Workflow, name, self.workflow_path(name))

    def schedule(self, name: str) -> Schedule:
        return self.load(Schedule, name, self.schedule_path(name))

    def load(self, kind: type[F], name: str, path: Path) -> F:
        if not isinstance(built := self._built.get((path, name)), kind):
            self.registry  # noqa: B018 - loads the plugins, for a run that resumes with no lint
            document = self.document(path)
            if kind is Settings:
                document = settings_view(document, self.environment)
            elif kind is Schedule:
                document = schedule_view(document, name[len(path.stem) + 1 :] or None, self.environment)
            built = self._built[path, name] = kind.of(name, document)
        return built


def _path_of(name: str, paths: dict[str, list[Path]], what: str) -> Path:
    if name not in paths:
        raise Refused(f"There is no {what} {name!r}.", suggest(name, paths, f"{what}s"))
    return paths[name][0]


def open_working_tree(root: Path, *, reviewing: bool = False) -> Repo:
    """In the chosen environment. A review does not read `.env`, which a pull request can bring."""
    repo = Repo(root, chosen_environment(None if reviewing else root))
    repo.require_environment()
    return repo
