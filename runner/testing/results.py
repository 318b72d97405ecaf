"""What `cronograph test` found.

`cronograph test --json` prints `passed`, the `untested` workflows, and `workflows`. Each of those has `workflow`,
`path`, `passed`, `error`, `untaken_ports` and `cases`. Each case has `name`, `line`, `passed`, `seconds`, `failures`
and `warnings`.
"""

from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Remark:
    line: int
    message: str


@dataclass(frozen=True)
class CaseResult:
    name: str
    line: int
    seconds: float
    failures: list[Remark]
    warnings: list[Remark]


@dataclass(frozen=True)
class Suite:
    workflow: str
    path: str
    error: str | None = None
    """Why no case could run."""
    cases: list[CaseResult] = field(default_factory=list)
    untaken_ports: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return self.error is None and not any(case.failures for case in self.cases)

    def describe(self, remarks: list[Remark]) -> str:
        return "\n".join(f"{self.path}:{remark.line}: {remark.message}" for remark in remarks)

    def as_json(self) -> dict[str, Any]:
        cases = [{"passed": not case.failures, **asdict(case)} for case in self.cases]
        return {"passed": self.passed, **asdict(self), "cases": cases}
