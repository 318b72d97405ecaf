"""For programs: the plan, with the proof under `replay`."""

from dataclasses import asdict
from typing import Any

from runner.core.times import iso
from runner.plan.formats import json as plan_json
from runner.plan.model import Plan
from runner.proof.model import Proof, Replayed


def render(plan: Plan, proof: Proof) -> str:
    whole = asdict(proof) | {
        "schedules": {one.name: {"note": one.note, "runs": list(map(_run, one.runs))} for one in proof.schedules},
        "evals": {one.workflow: asdict(one) for one in proof.evals},
    }
    return plan_json.render(plan, replay=whole)


def _run(run: Replayed) -> dict[str, Any]:
    return asdict(run) | {"slot": iso(run.slot), "changed": run.changed}
