"""Checks a schedule's file once, and then each schedule that it makes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from runner.language.document import Document
from runner.language.file import File
from runner.language.schedule import Family, Schedule
from runner.language.validation import Problem, check_declared
from runner.language.views import View, has_entries, schedule_view
from runner.lint import applying
from runner.lint.context import Context
from runner.lint.families import located_in_family
from runner.lint.findings import Finding, Violation, located
from runner.lint.rules.schema import in_curly_quotes


class ScheduleFiles:
    def __init__(self, context: Context, form_findings: Callable[[type[File], Document], list[Finding]]) -> None:
        self._context, self._repo, self._form_findings = context, context.repo, form_findings
        self.of_files: dict[Path, list[Finding]] = {}
        """What is wrong with each file's form, which is the same in every environment."""
        self._of_fields: dict[str, list[Violation]] = {}

    def schedule(self, name: str) -> Schedule | None:
        broken = self._of_file(self._repo.schedule_path(name)) or self._field_violations(name)
        return None if broken else self._repo.schedule(name)

    def check(self, names: Iterable[str], rules: Callable[[File], list[Violation]]) -> Iterator[Finding]:
        repo, by_file = self._repo, defaultdict(list)
        for name in names:
            by_file[repo.schedule_path(name)].append(name)
            yield from self._clashes(name)
        for path, members in by_file.items():
            for other in repo.schedule_files[path.stem][1:]:
                message = f"{repo.relative(path)} has the same name, {path.stem!r}, so only one of them could be used."
                yield Finding(repo.relative(other), 1, 1, "duplicate-key", message, "Rename or remove one.")
            if findings := self._of_file(path):
                yield from findings
                continue
            found = [
                (repo.schedule(name).document, self._field_violations(name) or rules(repo.schedule(name)))
                for name in sorted(members)
            ]
            if views := [(view, of_it) for view, of_it in found if isinstance(view, View) and view.entry]:
                yield from located_in_family(repo, views)
                # A credential is in the repo even if every entry replaces it.
                shared = shared_part(repo.document(path), repo.environment)
                secrets = applying.violations(applying.rules_named("secret"), shared, self._context)
                yield from located(repo, shared.document, secrets)
            else:
                yield from located(repo, *found[0])

    def _clashes(self, name: str) -> Iterator[Finding]:
        """A file may have a dot in its name, as an entry's schedule has."""
        repo = self._repo
        for stem in {name, repo.schedule_path(name).stem} & repo.schedule_files.keys():
            family, _, entry = stem.rpartition(".")
            if entry in repo.entries.get(family, ()):
                message = f"This entry makes {stem!r}, and so does {repo.relative(repo.schedule_files[stem][0])}."
                problem = Problem(("for_each", entry), message, "Rename or remove one.", on_key=True)
                document = repo.document(repo.schedule_files[family][0])
                yield from located(repo, document, [Violation("duplicate-key", problem)])

    def _of_file(self, path: Path) -> list[Finding]:
        if path not in self.of_files:
            document = self._repo.document(path)
            self.of_files[path] = self._form_findings(Family if has_entries(document) else Schedule, document)
        return self.of_files[path]

    def _field_violations(self, name: str) -> list[Violation]:
        if name not in self._of_fields:
            schedule = self._repo.schedule(name)
            problems = list(self._in_view(schedule)) if isinstance(schedule.document, View) else []
            self._of_fields[name] = [Violation("schema", one) for one in problems] or applying.field_violations(
                schedule
            )
        return self._of_fields[name]

    def _in_view(self, schedule: Schedule) -> Iterator[Problem]:
        """What the whole file's schema cannot say. Each value has passed it, so only a key can be missing."""
        if "workflow" not in schedule.data or schedule.data.keys().isdisjoint(("cron", "every")):
            for problem in check_declared(Schedule, schedule.data, self._repo.registry):
                yield replace(problem, message=problem.message.replace("The file", "The schedule"))
        if "workflow" in schedule.data:
            yield from in_curly_quotes(schedule)


def shared_part(document: Document, environment: str | None) -> Schedule:
    return Family.of("", schedule_view(document, None, environment))
