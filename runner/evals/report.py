"""What an eval measured, and which thresholds that misses.

`cronograph eval --json` prints `workflow`, `passed`, `accuracy`, `seconds`, `cost_usd`, the `thresholds`, the names of
those that were `missed`, and the `cases`.
"""

import statistics
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from runner.content.values import dollars
from runner.language.evals import Thresholds

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Graded:
    name: str
    run: str
    answer: str | None
    faults: list[str]
    seconds: float
    cost_usd: float | None
    judge_cost_usd: float | None


def total(costs: Iterable[float | None]) -> float | None:
    amounts = list(costs)
    return None if None in amounts else round(sum(amount or 0.0 for amount in amounts), 12)


@dataclass(frozen=True)
class Report:
    workflow: str
    thresholds: Thresholds
    cases: list[Graded]

    @property
    def right(self) -> int:
        return sum(not case.faults for case in self.cases)

    @property
    def accuracy(self) -> float:
        return self.right / len(self.cases)

    @property
    def seconds(self) -> dict[str, float]:
        times = [case.seconds for case in self.cases]
        return {"median": round(statistics.median(times), 3), "slowest": max(times)}

    @property
    def cost_usd(self) -> dict[str, float | None]:
        runs = total(case.cost_usd for case in self.cases)
        judge = total(case.judge_cost_usd for case in self.cases)
        per_case = None if runs is None else round(runs / len(self.cases), 12)
        return {"per_case": per_case, "judge": judge, "total": total([runs, judge])}

    def missed(self) -> Iterator[tuple[str, str]]:
        """Each threshold's name, and a message."""
        limits, slowest, cost = self.thresholds, self.seconds["slowest"], self.cost_usd["per_case"]
        if self.accuracy < limits.accuracy - _ROUNDING:
            yield "accuracy", f"Accuracy is {self.accuracy:.1%}, below {limits.accuracy:.1%}."
        if limits.seconds is not None and slowest > limits.seconds:
            yield "seconds", f"The slowest case took {slowest:g}s, over {limits.seconds:g}s."
        if limits.cost_usd is not None and cost is None:
            yield "cost_usd", "The cost is not known. Give the model a `price` under `models` in cronograph.yaml."
        elif limits.cost_usd is not None and cost is not None and cost > limits.cost_usd + _ROUNDING:
            yield "cost_usd", f"A case costs {dollars(cost)}, over {dollars(limits.cost_usd)}."

    def as_json(self) -> dict[str, Any]:
        missed = [name for name, _ in self.missed()]
        return {
            "workflow": self.workflow,
            "passed": not missed,
            "accuracy": self.accuracy,
            "seconds": self.seconds,
            "cost_usd": self.cost_usd,
            "thresholds": asdict(self.thresholds),
            "missed": missed,
            "cases": [{"passed": not case.faults, **asdict(case)} for case in self.cases],
        }
