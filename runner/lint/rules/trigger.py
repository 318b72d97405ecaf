"""A schedule's `on` or `max_runs` cannot work as it is written.

`on.after` must name schedules that exist, and must not lead round in a circle. A webhook needs `max_runs`, and its
secret must be one `${NAME}`. `max_runs` may stand only beside `on`.
"""

from runner.core.errors import suggest
from runner.language.schedule import Schedule
from runner.language.triggers import Causes, On
from runner.language.validation import Problem
from runner.lint.context import Context, Problems
from runner.lint.rules import secret
from runner.security.secrets import REFERENCE

APPLIES_TO = Schedule


def check(schedule: Schedule, context: Context) -> Problems:
    if not (on := schedule.on):
        if schedule.max_runs:
            message = "`max_runs` limits the runs that events start, and this schedule has no `on`."
            yield Problem(("max_runs",), message, "Remove it. To limit what slots spend, use `budget`.", on_key=True)
        return
    yield from _after(schedule, on, context)
    if on.webhook and not schedule.max_runs:
        message = "A webhook needs `max_runs`, or whoever sends it would decide what this schedule costs."
        yield Problem(("on", "webhook"), message, "Add `max_runs: {day: 20}`, for example.", on_key=True)
    if on.webhook and not REFERENCE.fullmatch(on.webhook.secret) and not any(secret.check(schedule, context)):
        hint = "Write ${NAME}, and set NAME in the environment or in .env."
        yield Problem(("on", "webhook", "secret"), "A webhook's secret must be one `${NAME}` and nothing else.", hint)


def _after(schedule: Schedule, on: On, context: Context) -> Problems:
    repo = context.repo
    for place, name in enumerate(on.names):
        at = ("on", "after") if isinstance(on.after, str) else ("on", "after", place)
        if not (causes := repo.members(name)):
            names = {*repo.schedule_paths, *repo.schedule_files} - {schedule.name}
            yield Problem(at, f"There is no schedule {name!r}.", suggest(name, sorted(names), "schedules"))
        elif circle := _way_back(schedule.name, causes, context):
            message = f"This leads round in a circle: {' after '.join(circle)}."
            yield Problem(at, message, "Remove one `after`, or the runs would start each other without end.")


def _way_back(start: str, causes: list[str], context: Context) -> list[str]:
    follower, pending, expanded = dict.fromkeys(causes, start), list(causes), set()
    for name in pending:
        if name == start:
            way = [start, follower[start]]
            while way[-1] != start:
                way.append(follower[way[-1]])
            return way[::-1]
        if (cause := context.schedule(name)) and cause.on and cause.on.names not in expanded:
            expanded.add(cause.on.names)
            earlier = [one for one in Causes.of(cause, context.repo).names if one not in follower]
            follower |= dict.fromkeys(earlier, name)
            pending += earlier
    return []
