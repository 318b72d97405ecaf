"""One version of the repo, in which any file may be broken."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

from runner.core.errors import Refused
from runner.language.document import Document
from runner.language.file import File
from runner.language.mounts import mounts_of
from runner.language.prices import Model
from runner.language.repo import Repo
from runner.language.workflow import Workflow
from runner.lint.linter import Linter


@dataclass(frozen=True)
class Source:
    """A file that exists. `file` is None if it does not fit its schema."""

    path: str
    document: Document
    file: File | None
    entry: str | None = None
    """Its name in the file's `for_each`."""


@dataclass(frozen=True)
class Family:
    members: tuple[Workflow, ...]
    """A workflow and what its mounts run, at any depth."""
    whole: bool
    """False if any of them is missing or cannot be drawn."""


class Version:
    def __init__(self, repo: Repo) -> None:
        self.repo, self.linter = repo, Linter(repo)
        self.settings = self.linter.settings
        self.family = functools.cache(self._family)
        self.workflows = {
            name: Source(repo.relative(path), repo.document(path), self.linter.declared(name))
            for name, (path, *_) in repo.workflow_paths.items()
        }
        self.schedules = {
            name: Source(
                repo.relative(path), repo.document(path), self.linter.schedule(name), name[len(path.stem) + 1 :] or None
            )
            for name, (path, *_) in repo.schedule_paths.items()
        }
        path = next(iter(repo.settings_paths), repo.root / "cronograph.yaml")
        document = repo.document(path) if repo.settings_paths else Document(path, "", {})
        self.settings_source = Source(repo.relative(path), document, self.settings)

    def _family(self, name: str) -> Family:
        members = [workflow] if (workflow := self.linter.declared(name)) else []
        known, whole = set(map(id, members)), self.linter.workflow(name) is not None
        for parent in members:
            for mount in mounts_of(parent):
                if not (child := self.linter.mounted(parent, mount)):
                    whole = False
                elif id(child) not in known:
                    known.add(id(child))
                    members.append(child)
        return Family(tuple(members), whole)

    def models(self, name: str) -> dict[str, Model | None]:
        """Each model that a run of the workflow can call, by the name that its files use."""
        return {used: self.model(used) for member in self.family(name).members for used in model_names(member)}

    def model(self, name: str) -> Model | None:
        try:
            return self.settings.model(name) if self.settings else None
        except Refused:
            return None

    def ladder(self, name: str) -> tuple[Model, ...]:
        """The model and its fallbacks. Empty if any is not known."""
        try:
            return self.settings.ladder(name) if self.settings else ()
        except Refused:
            return ()

    def files(self) -> Iterator[File]:
        """All that fit their schemas, and the copies that mounts run."""
        yield from filter(None, (source.file for source in (self.settings_source, *self.schedules.values())))
        yield from {id(member): member for name in self.workflows for member in self.family(name).members}.values()


def model_names(workflow: Workflow) -> Iterator[str]:
    for node in workflow.nodes.values():
        yield from (calls.model or workflow.model or "default" for calls in node.model_calls())
