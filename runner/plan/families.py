"""What a plan adds for `for_each` families."""

from collections.abc import Iterator

from runner.language.file import File
from runner.lint.schedule_files import shared_part
from runner.plan.costs import Costs
from runner.plan.model import Total
from runner.plan.version import Version


def family_totals(old: Version, new: Version, before: Costs, after: Costs) -> Iterator[Total]:
    for name in sorted(new.repo.entries):
        was, now = old.repo.members(name), new.repo.members(name)
        ceilings = before.month_usd(was), after.month_usd(now)
        yield Total(name, len(now), *ceilings, before.worst_month_usd(was), after.worst_month_usd(now))


def replaced_parts(version: Version) -> Iterator[File]:
    """The shared fields of each family. A diff shows them even if every entry has its own."""
    repo = version.repo
    for stem in repo.entries:
        if any(map(version.linter.schedule, repo.members(stem))):
            yield shared_part(repo.document(repo.schedule_files[stem][0]), repo.environment)
