"""The plan for programs. Dollars are unrounded, and null where they are unknown.

`cronograph plan --json` lists every workflow and schedule on either side. Dollars are unrounded. What is not known is
null, and what was removed costs 0.

| Field | What it holds |
|---|---|
| `version`, `base` | The number 1, and the `ref` and `commit` that were compared with. |
| `max_month_usd`, `worst_month_usd` | The ceiling and the worst case of all schedules together. |
| `before` | The same figures at the base. |
| `workflows.NAME` | `max_calls`, `max_usd`, `worst_usd`, and a Mermaid `diagram` or null. |
| `schedules.NAME` | `workflow`, `when` in words, the `next` slots, and the figures below. |
| `families.NAME` | The totals of the schedules that one `for_each` makes. |
| `environment`, `environments.NAME` | The one that `--env` chose, and each one's totals and `schedules`. |
| `settings` | The `differences` and `gains` of `cronograph.yaml`. |
| `errors`, `notes` | Lint's errors in the working tree, and remarks on the plan itself. |
| `replay` | With `--replay`: `paid_usd`, `max_cost_usd`, `reused_calls`, `error`, `evals` and `schedules`. |

A schedule has `max_calls`, `max_usd` and `worst_usd` for a run. For a month it has `max_month_runs`, `max_month_calls`,
`max_month_usd` and `worst_month_usd`. Under `replay` it has a `note` and `runs`, each with `base`, `head`, and the
stories that were `gained` and `lost`.

Each workflow and schedule also has these fields:

| Field | What it holds |
|---|---|
| `change` | `added`, `removed`, `changed`, `affected` or `unchanged`. |
| `before` | Its figures at the base, or null if it is new. |
| `typical_usd` | The median cost of its last runs. |
| `differences` | Each has `change`, `part` and `name`, with `before` and `after`, the lines of a `diff`, or a `note`. |
| `causes` | Why it is affected, as `kind`, `name`, `before` and `after`. |
| `gains` | What it newly reaches, as `kind` and `name`. |

The kinds of gain are `host`, `secret`, `code`, `package`, `tool`, `target`, `model` and `write`.
"""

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
