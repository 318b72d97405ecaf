"""The plan for programs. Dollars are unrounded, and null where they are unknown."""

import dataclasses
import json
from typing import Any

from runner.core.times import iso
from runner.plan.model import Cost, Entry, Firing, Plan, SchedulePlan, Total
from runner.render.mermaid import as_mermaid

_NEVER = Firing(when="Never", runs=0, run=Cost(), month=Cost())


def render(plan: Plan, replay: dict[str, Any] | None = None) -> str:
    workflows = {
        one.name: _entry(one, _cost(one.after or Cost()), _cost(one.before) if one.before else None)
        | {"diagram": one.diagram and as_mermaid(one.diagram)}
        for one in plan.workflows
    }
    whole = {
        "version": 1,
        "base": {"ref": plan.ref, "commit": plan.commit},
        **_total(plan),
        "workflows": workflows,
        "schedules": _schedules(plan.schedules),
        "environment": plan.environment,
        "families": {one.name: _total(one) for one in plan.families},
        "environments": {
            one.total.name: _total(one.total) | {"schedules": _schedules(one.schedules)} for one in plan.environments
        },
        "settings": {"differences": plan.settings, "gains": plan.settings_gains},
        "errors": plan.errors,
        "notes": plan.notes,
        **({"replay": replay} if replay else {}),
    }
    return json.dumps(whole, indent=2, default=dataclasses.asdict) + "\n"


def _schedules(plans: tuple[SchedulePlan, ...]) -> dict[str, Any]:
    return {
        one.name: _entry(one, _firing(one.after or _NEVER), _firing(one.before) if one.before else None)
        for one in plans
    }


def _total(total: Total | Plan) -> dict[str, Any]:
    return {
        "max_month_usd": total.month_usd,
        "worst_month_usd": total.worst_month_usd,
        "before": {"max_month_usd": total.month_usd_before, "worst_month_usd": total.worst_month_usd_before},
    }


def _entry(entry: Entry, after: dict[str, Any], before: dict[str, Any] | None) -> dict[str, Any]:
    return {
        "change": entry.change,
        **after,
        "before": before,
        "typical_usd": entry.typical and entry.typical.usd,
        "differences": entry.differences,
        "causes": entry.causes,
        "gains": entry.gains,
    }


def _cost(cost: Cost) -> dict[str, Any]:
    return {"max_calls": cost.calls, "max_usd": cost.usd, "worst_usd": cost.worst_usd}


def _firing(firing: Firing) -> dict[str, Any]:
    return {
        "workflow": firing.workflow,
        "when": firing.when,
        "next": [iso(slot) for slot in firing.next],
        **_cost(firing.run),
        "max_month_runs": firing.runs,
        "max_month_calls": firing.month.calls,
        "max_month_usd": firing.month.usd,
        "worst_month_usd": firing.month.worst_usd,
    }
