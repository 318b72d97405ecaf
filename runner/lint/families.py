"""Places the violations of a file's `for_each` schedules, so that one mistake is one finding."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from runner.kinds.fields import KeyPath
from runner.language.repo import Repo
from runner.language.views import View
from runner.lint.applying import MOST_PER_RULE
from runner.lint.findings import Finding, Violation, located

_MOST_BLAMED = 10


def located_in_family(repo: Repo, members: Sequence[tuple[View, list[Violation]]]) -> list[Finding]:
    """A shared field that is wrong for only a few of the entries that have it is their mistake."""
    whole = members[0][0].whole
    groups: dict[tuple[str, KeyPath, KeyPath, str], list[tuple[str, Violation]]] = defaultdict(list)
    for view, violations in members:
        for one in violations:
            anonymous = one.problem.message.replace(f"{whole.path.stem}.{view.entry}", "")
            groups[one.rule, one.problem.at, view.origin(one.problem.at), anonymous].append((view.entry or "", one))

    @functools.cache
    def sharing(at: KeyPath) -> Counter[KeyPath]:
        return Counter(view.origin(at) for view, _ in members)

    def placed() -> Iterator[Violation]:
        for (_, at, origin, _), found in groups.items():
            first = found[0][1]
            there = first._replace(problem=replace(first.problem, at=origin))
            if origin[:1] == ("for_each",) or len(found) >= sharing(at)[origin]:
                yield there
            elif len(found) > _MOST_BLAMED:
                message = f"For {found[0][0]} and {len(found) - 1:,} more entries: {first.problem.message}"
                yield there._replace(problem=replace(there.problem, message=message))
            elif located(repo, whole, [there]):  # else a comment on the shared line accepts it
                for entry, one in found:
                    yield one._replace(problem=replace(one.problem, at=("for_each", entry), on_key=True))

    told: dict[str, list[Violation]] = defaultdict(list)
    for one in placed():
        told[one.rule].append(one)
    return located(repo, whole, [one for of_rule in told.values() for one in of_rule[:MOST_PER_RULE]])
