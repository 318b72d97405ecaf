"""The sentences that text and Markdown share. `quote` sets off whatever came from a file."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from runner.content.values import dollars, plural
from runner.plan.model import Cause, Cost, Difference, Entry, Firing, Plan, SchedulePlan, Total, WorkflowPlan

T = TypeVar("T")
E = TypeVar("E", bound=Entry)
Quote = Callable[[str], str]
WORKFLOW_HEADS = ("Workflow", "Change", "Most calls a run", "Most cost a run")
SCHEDULE_HEADS = ("Schedule", "Change", "Runs a month", "Most calls a month", "Most cost a run", "Most cost a month")
WORST_HEADS = ("Worst case of", "Name", "A run", "A month")
METHOD = (
    "The worst case adds retries, fallbacks and the dearest text to a ceiling. "
    "Prices are today's, and a month is the worst 31 days."
)
_ORDER = ("added", "changed", "removed", "affected")
_ACCESS = {
    "write": "New request that writes",
    "host": "New host",
    "secret": "New secret",
    "target": "New delivery target",
    "code": "New Python code",
    "package": "New Python package",
    "tool": "New tool",
    "model": "New model",
}
_GRAVEST_FIRST = (
    "Removed approval",
    "Removed approval of the tool",
    "Removed guard",
    "Changed code",
    *_ACCESS.values(),
)
_PARTS = {"field": "", "order": "the order of ", "knowledge": "knowledge file "}


def stirred(entries: Iterable[E]) -> list[E]:
    return sorted((one for one in entries if one.change != "unchanged"), key=lambda one: _ORDER.index(one.change))


def against(plan: Plan, ref: str) -> str:
    return f"Against the merge base with {ref}" if plan.behind_ref else f"Against {ref}"


def headline(plan: Plan) -> str:
    parts = ["the settings changed"] if plan.settings else []
    for noun, entries in (("workflow", plan.workflows), ("schedule", plan.schedules)):
        counts = Counter(one.change for one in stirred(entries))
        said = [f"{count if n else plural(count, noun)} {change}" for n, (change, count) in enumerate(counts.items())]
        parts += [", ".join(said)] if said else []
    sentence = "; ".join(parts) or "no workflow, schedule or setting changes"
    return f"{sentence[0].upper()}{sentence[1:]}."


def monthly(plan: Plan) -> str:
    before, after = plan.month_usd_before, plan.month_usd
    if after is None:
        was = "" if before is None else f" It was {dollars(before)}."
        return f"The most that all schedules can cost in a month is unknown.{was}"
    if before is None or dollars(before) == dollars(after):
        trend = "Before, that was unknown" if before is None else "That is as before"
        return f"All schedules together can cost at most {dollars(after)} a month. {trend}."
    trend = f"{'up' if after > before else 'down'} from {dollars(before)}"
    return f"All schedules together can cost at most {dollars(after)} a month, {trend}."


def worst_monthly(plan: Plan) -> str:
    before, after = plan.worst_month_usd_before, plan.worst_month_usd
    if after is None:
        return "The worst case is unknown." if plan.month_usd is not None else ""
    if not after and not before:
        return ""
    return f"The worst case, with every retry and fallback, is {dollars(after)} a month{_trend(before, after)}."


def _trend(before: float | None, after: float) -> str:
    if before is None or dollars(before) == dollars(after):
        return ""
    return f", {'up' if after > before else 'down'} from {dollars(before)}"


def totals(plan: Plan, quote: Quote) -> Iterator[str]:
    """Of each family that the change touches, and of each environment."""
    if plan.environment:
        yield f"This plan is for the environment {quote(plan.environment)}."
    touched = {one.name.rpartition(".")[0] for one in stirred(plan.schedules)}
    for family in (one for one in plan.families if one.name in touched):
        yield f"The family {quote(family.name)} has {plural(family.count, 'schedule')}: {_total(family)}."
    for one in plan.environments:
        yield f"In {quote(one.total.name)}: {_total(one.total)}."


def _total(total: Total) -> str:
    before, after = total.month_usd_before, total.month_usd
    if after is None:
        return "an unknown cost a month"
    return f"at most {dollars(after)} a month{_trend(before, after)} (worst case {dollars(total.worst_month_usd)})"


def environment_tables(plan: Plan, quote: Quote) -> Iterator[tuple[str, list[list[str]]]]:
    """For each environment, the schedules that change there, if not as the main table says."""
    for name, differing in _differing(plan, lambda firing: (firing.runs, _ceiling(firing.run), _ceiling(firing.month))):
        yield f"In {quote(name)}", schedule_table(differing, quote)


def _ceiling(cost: Cost) -> object:
    return cost.calls, cost.usd, cost.uncapped_usd


def _differing(plan: Plan, part: Callable[[Firing], object]) -> Iterator[tuple[str, list[SchedulePlan]]]:
    shown = {one.name: one for one in plan.schedules}

    def figures(one: SchedulePlan) -> object:
        return one.change, [firing and part(firing) for firing in (one.before, one.after)]

    for each in plan.environments:
        if differing := [one for one in stirred(each.schedules) if figures(one) != figures(shown[one.name])]:
            yield each.total.name, differing


def worst_table(plan: Plan, quote: Quote) -> list[list[str]]:
    """Of all that the change touches, or no rows at all if none of it can cost anything."""
    of_run: list[Callable[[Cost], str]] = [lambda cost: dollars(cost.worst_usd)]
    of_firing: list[Callable[[Firing], str]] = [
        lambda firing: dollars(firing.run.worst_usd),
        lambda firing: dollars(firing.month.worst_usd),
    ]
    named = [(quote(one.name), one) for one in stirred(plan.schedules)]
    for name, differing in _differing(plan, lambda firing: (firing.run.worst_usd, firing.month.worst_usd)):
        named += [(f"{quote(one.name)} in {quote(name)}", one) for one in differing]
    rows = [["Schedule", name, *_shifts(one.before, one.after, of_firing)] for name, one in named]
    for one in stirred(plan.workflows):
        rows.append(["Workflow", quote(one.name), *_shifts(one.before, one.after, of_run), ""])
    return [list(WORST_HEADS), *rows] if any(row[2] != dollars(0) for row in rows) else []


def attention(plan: Plan, quote: Quote) -> list[str]:
    """What can do harm beyond a bad answer, each with where it is."""
    places: dict[tuple[str, str], list[str]] = defaultdict(list)
    for gain in plan.settings_gains:
        places[_ACCESS[gain.kind], gain.name].append("the settings")
    entries = (*stirred(plan.workflows), *stirred(plan.schedules))
    # One that is unchanged here may gain something in another environment.
    for entry in (*entries, *(one for one in (*plan.workflows, *plan.schedules) if one.change == "unchanged")):
        where = f"schedule {quote(entry.name)}" if isinstance(entry, SchedulePlan) else quote(entry.name)
        for gain in entry.gains:
            places[_ACCESS[gain.kind], gain.name].append(where)
        new_code = {gain.name.rpartition(":")[0] for gain in entry.gains if gain.kind == "code"}
        for one in entry.differences:
            if one.part == "code" and one.change != "removed" and (one.change, one.name in new_code) != ("added", True):
                places["Changed code", one.name].append(where)
        for kind, name in entry.dropped_checks if isinstance(entry, WorkflowPlan) else ():
            places[f"Removed {kind}", name].append(where)
    return [
        f"{label} {quote(name)}, in {_some(where)}"
        for (label, name), where in sorted(
            places.items(), key=lambda pair: (_GRAVEST_FIRST.index(pair[0][0]), pair[0][1])
        )
    ]


def _some(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def workflow_table(entries: Sequence[WorkflowPlan], quote: Quote) -> list[list[str]]:
    columns: list[Callable[[Cost], str]] = [lambda cost: _count(cost.calls), _money]
    rows = [[quote(one.name), one.change, *_shifts(one.before, one.after, columns)] for one in entries]
    return _with_typical([list(WORKFLOW_HEADS), *rows], entries)


def schedule_table(entries: Sequence[SchedulePlan], quote: Quote) -> list[list[str]]:
    columns: list[Callable[[Firing], str]] = [
        lambda firing: _count(firing.runs),
        lambda firing: _count(firing.month.calls),
        lambda firing: _money(firing.run),
        lambda firing: _money(firing.month),
    ]
    rows = [[quote(one.name), one.change, *_shifts(one.before, one.after, columns)] for one in entries]
    return _with_typical([list(SCHEDULE_HEADS), *rows], entries)


def _with_typical(table: list[list[str]], entries: Sequence[Entry]) -> list[list[str]]:
    cells = [f"{dollars(e.typical.usd)} ({plural(e.typical.runs, 'run')})" if e.typical else "" for e in entries]
    return [[*row, cell] for row, cell in zip(table, ["Typical run", *cells], strict=True)] if any(cells) else table


def _shifts(before: T | None, after: T | None, columns: Iterable[Callable[[T], str]]) -> Iterator[str]:
    for column in columns:
        new = column(after) if after else "none"
        yield new if not before or column(before) == new else f"{column(before)} → {new}"


def _count(count: int | None) -> str:
    return "unknown" if count is None else f"{count:,}" if count < 10**15 else "over 10^15"


def _is_capped(cost: Cost) -> bool:
    return cost.usd is not None and cost.uncapped_usd is not None and cost.usd < cost.uncapped_usd * (1 - 1e-9)


def _money(cost: Cost) -> str:
    return dollars(cost.usd) + (" (budget)" if _is_capped(cost) else "")


def title(entry: Entry, quote: Quote) -> str:
    return f"{'Schedule' if isinstance(entry, SchedulePlan) else 'Workflow'} {quote(entry.name)}"


def remarks(entry: WorkflowPlan | SchedulePlan, quote: Quote) -> Iterator[str]:
    """What reaches it from elsewhere, when it fires, and what its ceiling hides."""
    yield from (_cause(cause, entry, quote) for cause in entry.causes)
    if isinstance(entry, SchedulePlan):
        yield from _times(entry.before, entry.after)
    after = entry.after
    costs = {"run": after.run, "month": after.month} if isinstance(after, Firing) else {"run": after} if after else {}
    for period, cost in costs.items():
        if _is_capped(cost):
            yield f"A {period} could need {dollars(cost.uncapped_usd)}. A budget stops it at {dollars(cost.usd)}."
    if (run := costs.get("run")) and run.usd is None:
        reason = "lint rejects a file that it needs" if run.calls is None else "a model has no known price"
        yield f"Its cost is unknown, because {reason}."
    elif run and run.worst_usd is None:
        yield "Its worst case is unknown, because a fallback has no known price."


def _times(before: Firing | None, after: Firing | None) -> Iterator[str]:
    if before and after and (before.when, before.next) == (after.when, after.next):
        before = None
    for label, firing in (("Before", before), ("After" if before else "When", after)):
        if firing:
            clock = "%H:%M:%S" if any(slot.second for slot in firing.next) else "%H:%M"
            upcoming = "; ".join(f"{slot:%a} {slot.day} {slot:%b %Y} {slot:{clock} %Z}" for slot in firing.next)
            yield f"{label}: {firing.when}." + (f" Next: {upcoming}." if upcoming else "")


def _cause(cause: Cause, entry: Entry, quote: Quote) -> str:
    name, shift = quote(cause.name), f": {quote(cause.before)} → {quote(cause.after or '')}." if cause.before else "."
    return {
        "workflow": f"It {'runs' if isinstance(entry, SchedulePlan) else 'mounts'} {name}, which this change alters.",
        "schedule": f"It starts after {name}, and this change alters how often it can.",
        "model": f"Its model {name} changed{shift}",
        "settings": f"The setting {name} changed{shift}",
        "listing": f"Its tool lists the repo's workflows, and the entry for {name} changed.",
    }[cause.kind]


def difference(one: Difference, quote: Quote) -> str:
    values = " → ".join(quote(value) for value in (one.before, one.after) if value is not None)
    subject = f"{one.change.capitalize()} {_PARTS.get(one.part, f'{one.part} ')}{quote(one.name)}"
    return subject + (f": {values}" if values else "") + (f" ({one.note})" if one.note else "")


def errors(plan: Plan) -> list[str]:
    return [f"{e.path}:{e.line}:{e.column}: {e.message} [{e.rule}] {e.hint}".rstrip() for e in plan.errors]
