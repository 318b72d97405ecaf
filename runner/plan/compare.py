"""Makes the plan."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from runner.language.paths import references
from runner.language.repo import Repo
from runner.language.workflow import Workflow
from runner.plan import access, causes
from runner.plan.base import Base
from runner.plan.costs import Costs
from runner.plan.diffs import edit_of
from runner.plan.drawing import masked, overlay
from runner.plan.families import family_totals, replaced_parts
from runner.plan.fields import source_differences
from runner.plan.files import Files
from runner.plan.history import History
from runner.plan.masking import Mask
from runner.plan.model import (
    Access,
    Cause,
    Difference,
    EnvironmentPlan,
    Plan,
    SchedulePlan,
    Status,
    Total,
    WorkflowPlan,
)
from runner.plan.version import Source, Version
from runner.render.diagram import Diagram, diagram_of


def make_plan(base: Base, repo: Repo, history: History, now: datetime) -> Plan:
    earlier = Repo(base.root)
    names = dict.fromkeys([None, *repo.environments, *earlier.environments])
    versions = {name: (Version(earlier.under(name)), Version(repo.under(name))) for name in names}
    # A diff shows the fields of every environment, so the credentials of all are hidden.
    files = [file for pair in versions.values() for one in pair for file in (*one.files(), *replaced_parts(one))]
    mask = Mask(files, versions[None][1].linter)
    comparisons = {
        name: _Comparison(base, *versions[name], mask, history if name == repo.environment else History(), now)
        for name in (None, *repo.environments)
    }
    comparison = comparisons[repo.environment]
    comparison.watched = [(one.old, one.new) for one in comparisons.values()]
    old, new = comparison.old, comparison.new
    errors = (finding for finding in new.linter.check_all() if finding.severity == "error")
    return Plan(
        ref=base.ref,
        commit=base.commit,
        behind_ref=base.behind_ref,
        settings=tuple(source_differences(old.settings_source, new.settings_source, mask)),
        settings_gains=comparison.gains(comparison.of_all(lambda version, _: access.of_settings(version), "")),
        workflows=comparison.workflows,
        schedules=comparison.schedules,
        month_usd_before=comparison.before.month_usd(),
        month_usd=comparison.after.month_usd(),
        worst_month_usd_before=comparison.before.worst_month_usd(),
        worst_month_usd=comparison.after.worst_month_usd(),
        errors=tuple(replace(error, message=mask(error.message), hint=mask(error.hint)) for error in errors),
        notes=tuple(_notes(base, old, history)),
        environment=repo.environment,
        families=tuple(family_totals(old, new, comparison.before, comparison.after)),
        environments=tuple(one.as_environment(name) for name, one in comparisons.items() if name),
    )


class _Comparison:
    def __init__(self, base: Base, old: Version, new: Version, mask: Mask, history: History, now: datetime) -> None:
        self.old, self.new, self.mask, self.history = old, new, mask, history
        self.before, self.after = Costs(old, now), Costs(new, now)
        self.files = Files(old, new, base.touched, mask)
        self._touched = base.touched
        self.watched = [(old, new)]
        """A new host, secret or target in any of these is called out."""

    @functools.cached_property
    def workflows(self) -> tuple[WorkflowPlan, ...]:
        return tuple(self._workflows())

    @functools.cached_property
    def schedules(self) -> tuple[SchedulePlan, ...]:
        return tuple(self._schedules({one.name for one in self.workflows if one.change != "unchanged"}))

    def as_environment(self, name: str) -> EnvironmentPlan:
        was = None if name in self.old.repo.environments else ()  # all of its schedules, or none if it is new
        ceilings = self.before.month_usd(was), self.after.month_usd()
        worst = self.before.worst_month_usd(was), self.after.worst_month_usd()
        return EnvironmentPlan(Total(name, len(self.new.schedules), *ceilings, *worst), self.schedules)

    def of_all(self, reached: Callable[[Version, str], set[Access]], name: str) -> set[Access]:
        return {one for old, new in self.watched for one in reached(new, name) - reached(old, name)}

    def _workflows(self) -> Iterator[WorkflowPlan]:
        old, new = self.old, self.new
        names = sorted(old.workflows | new.workflows)
        files = {name: self.files.of(name) if name in new.workflows else {} for name in names}
        own = {
            name: (*source_differences(old.workflows.get(name), new.workflows.get(name), self.mask), *files[name])
            for name in names
        }
        edited = {name for name in names if own[name]}
        for name in names:
            both = name in old.workflows and name in new.workflows
            reasons = self._causes(causes.of_workflow(old, new, name, edited) if both else ())
            yield WorkflowPlan(
                name=name,
                change=_status(old.workflows.get(name), new.workflows.get(name), own[name], reasons),
                differences=own[name],
                causes=reasons,
                gains=self.gains(self.of_all(access.of_workflow, name)),
                typical=self.history.workflows.get(name),
                before=self.before.workflows.get(name),
                after=self.after.workflows.get(name),
                diagram=self._diagram(name, set().union(*files[name].values())) if own[name] else None,
                dropped_checks=tuple(self._dropped_checks(name)),
            )

    def _schedules(self, stirred: set[str]) -> Iterator[SchedulePlan]:
        old, new = self.old, self.new
        for name in sorted(old.schedules | new.schedules):
            was, now = old.schedules.get(name), new.schedules.get(name)
            own = (*source_differences(was, now, self.mask), *self._calendars(now if was else None))
            reasons = self._causes(causes.of_schedule(old, new, name, stirred) if was and now else ())
            reasons += () if own else self._followed(name)
            yield SchedulePlan(
                name=name,
                change=_status(was, now, own, reasons),
                differences=own,
                causes=reasons,
                gains=self.gains(self.of_all(access.of_schedule, name)),
                typical=self.history.schedules.get(name),
                before=self.before.schedules.get(name),
                after=self.after.schedules.get(name),
            )

    def _followed(self, name: str) -> tuple[Cause, ...]:
        """The schedules that it starts after, if it can now start more or less often."""
        before, after = self.before.schedules.get(name), self.after.schedules.get(name)
        schedule = self.new.linter.schedule(name) if before and after and before.runs != after.runs else None
        return tuple(Cause("schedule", other) for other in schedule.on.names) if schedule and schedule.on else ()

    def _calendars(self, source: Source | None) -> Iterator[Difference]:
        for reference in references(source.file) if source and source.file else ():
            if (path := self.new.repo.relative(reference.path)) in self._touched:
                yield Difference("changed", "file", path, note="its days have no slot")

    def _diagram(self, name: str, touched: set[str]) -> Diagram | None:
        old, new = self.old.linter.workflow(name), self.new.linter.workflow(name)
        if old and name not in self.new.workflows:
            return masked(diagram_of(old, dict.fromkeys(old.nodes, "removed"), {}), self.mask)
        if new and not old and name in self.old.workflows:
            return masked(diagram_of(new, {}, {}), self.mask)  # mended: there is no earlier drawing to compare with
        return masked(overlay(old, new, touched), self.mask) if new else None

    def _dropped_checks(self, name: str) -> Iterator[tuple[str, str]]:
        old, new = self.old.linter.declared(name), self.new.linter.declared(name)
        if old and new:
            kept = dict(_safeguards(new))
            yield from ((kind, path) for path, kind in _safeguards(old) if kept.get(path) != kind)
            # A tool that is gone can do no harm. One that comes back under another name is a new tool.
            for key, tool in old.tools.items():
                if tool.approval and key in new.tools and not new.tools[key].approval:
                    yield "approval of the tool", key

    def _causes(self, found: Iterable[Cause]) -> tuple[Cause, ...]:
        return tuple(
            replace(
                cause, before=cause.before and self.mask(cause.before), after=cause.after and self.mask(cause.after)
            )
            for cause in found
        )

    def gains(self, found: set[Access]) -> tuple[Access, ...]:
        return tuple(sorted({replace(one, name=self.mask(one.name)) for one in found}))


def _status(old: Source | None, new: Source | None, own: tuple[Difference, ...], reasons: tuple[Cause, ...]) -> Status:
    return edit_of(old, new) if own else "affected" if reasons else "unchanged"


def _notes(base: Base, old: Version, history: History) -> Iterator[str]:
    if base.no_merge_base == "shallow":
        yield (
            "The clone is too shallow to show the merge base, so this compares with the base's latest commit, and what "
            "others merged may show as undone. Run `git fetch --unshallow`, and plan again."
        )
    if base.no_merge_base == "unrelated":
        yield "The base shares no history with this branch, so this compares with its latest commit."
    if not (old.workflows or old.schedules or old.repo.settings_paths):
        yield "The base has no Cronograph files, so everything is new."
    sources = [old.settings_source, *old.schedules.values()]
    if any(not source.file for source in sources) or not all(map(old.linter.workflow, old.workflows)):
        yield "The base has files that lint rejects. What depends on them is unknown before the change."
    if history.unread_because:
        yield f"Typical costs are left out, because the ledger was not read: {history.unread_because.rstrip('.')}."


def _safeguards(workflow: Workflow) -> Iterator[tuple[str, str]]:
    """Each one's path and kind."""
    yield from ((name, node.type) for name, node in workflow.nodes.items() if node.is_safeguard)
    for name, body in workflow.bodies.items():
        yield from ((f"{name}/{path}", kind) for path, kind in _safeguards(body))
