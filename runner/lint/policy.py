"""The parts of the `budget` rule that hold a repo to its policy's hosts and amounts."""

import math
import re

from runner.content.values import dollars
from runner.kinds.limits import Budget
from runner.language.event_inputs import inputs_known_ahead
from runner.language.file import File
from runner.language.monthly import schedule_ceiling
from runner.language.run_counts import EventRuns
from runner.language.schedule import Schedule
from runner.language.settings import Settings
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems
from runner.net.hosts import host_allowed

_ROUNDING = 1e-9
_HOST = re.compile(r"(?:[\w+.-]+://(?:[^/?#]*@)?|[\w.-]+@)(\[[0-9a-fA-F:]+\]|[\w.-]+)(?:[:/?#]|$)")


def forbidden_hosts(file: File, settings: Settings) -> Problems:
    """A host that a template or `${NAME}` gives is checked when the run reads it."""
    allowed = settings.policy.hosts
    for at, url in file.marked["url"] if isinstance(file, Workflow) and allowed is not None else ():
        if (host := _HOST.match(url)) and not host_allowed(host[1].strip("[]"), allowed):
            hint = f"It allows: {', '.join(allowed or ['none'])}."
            yield Problem(at, f"The repo's policy does not allow reading from {host[1]}.", hint)


def excess(file: File, settings: Settings, context: Context) -> Problems:
    limits = settings.policy.budget.amounts()
    if not limits:
        return
    if isinstance(file, Settings):
        yield from _over_all_schedules(settings, context)
    if not isinstance(file, Workflow | Schedule):
        return
    over = [(period, usd) for period, usd in file.budget.amounts().items() if usd > limits.get(period, math.inf)]
    for period, usd in over:
        message = f"This {period} budget of {dollars(usd)} is over the policy's {dollars(limits[period])}."
        yield Problem(("budget", period), message, "Lower it, or raise `policy.budget` in cronograph.yaml.")
    # A mount's copy is not held to it alone: it is part of its parent's ceiling.
    if isinstance(file, Workflow) and not over and "run" in limits and file is context.declared(file.name):
        usd = context.ceilings.of(file).usd
        children = filter(None, map(context.workflow, context.mounting.used_by(file.name)))
        most = limits["run"] + _ROUNDING
        if most < usd < math.inf and all(context.ceilings.of(child).usd <= most for child in children):
            message = f"One run could cost {dollars(usd)}, and the policy would stop it at {dollars(limits['run'])}."
            hint = f"Lower its token limits, attempts or tasks, or accept the stop with `budget: {limits['run']:g}`."
            yield Problem(("budget",) if "budget" in file.data else ("nodes",), message, hint, on_key=True)


def _over_all_schedules(settings: Settings, context: Context) -> Problems:
    limits = settings.policy.budget.amounts()
    totals = _schedule_totals(settings, context) if limits.keys() - {"run"} else {}
    for period, amounts in totals.items():
        if (total := sum(amounts.values())) > limits.get(period, math.inf) + _ROUNDING:
            dearest = max(amounts, key=amounts.__getitem__)
            message = (
                f"The schedules could cost {dollars(total)} in a {period}, and this allows {dollars(limits[period])}."
            )
            hint = (
                f"The dearest is {dearest!r}, at {dollars(amounts[dearest])}. Give it a `budget`, or run it less often."
            )
            yield Problem(("policy", "budget", period), message, hint)


def _schedule_totals(settings: Settings, context: Context) -> dict[str, dict[str, float]]:
    ceilings, per_run = context.ceilings, Budget(run=settings.policy.budget.run)
    totals: dict[str, dict[str, float]] = {"day": {}, "month": {}}
    event_runs = EventRuns(context.repo, context.schedule)
    for name in context.repo.schedule_paths:
        schedule = context.schedule(name)
        workflow = context.workflow(schedule.workflow) if schedule else None
        if not schedule or not workflow or (inputs := inputs_known_ahead(schedule, workflow)) is None:
            continue
        run = ceilings.of(workflow, inputs)
        try:
            ceiling = schedule_ceiling(schedule, run, workflow.budget, per_run, events=event_runs.of(schedule))
        except ValueError:
            continue  # `cron` or `trigger` reports it
        # An unknown price, and a budget of its own that is too high, are findings already.
        own = schedule.budget.amounts()
        for period, usd in (("day", ceiling.day_usd), ("month", ceiling.month.usd)):
            if run.usd < math.inf and own.get(period, 0) <= settings.policy.budget.amounts().get(period, math.inf):
                totals[period][name] = usd
    return totals
