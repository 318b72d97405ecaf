"""A limit on spend, in the form that the ledger can check."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Literal

from runner.content.values import dollars
from runner.core.errors import RunError

Owner = Literal["policy", "schedule", "workflow"]


@dataclass(frozen=True)
class Limit:
    owner: Owner
    name: str
    period: str
    """`run`, `day` or `month`."""
    usd: float
    zone: tzinfo
    scope: str = ""
    """For a mounted workflow's `run` budget: the key that its steps start with."""

    def period_start(self, moment: datetime) -> datetime:
        midnight = moment.astimezone(self.zone).replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
        return midnight.replace(day=1) if self.period == "month" else midnight

    def __str__(self) -> str:
        owner = "the policy" if self.owner == "policy" else f"the {self.owner} {self.name!r}"
        return f"{self.period} budget of {owner}"


class OverBudget(RunError):
    def __init__(self, limit: Limit, spent: float, needed: float) -> None:
        message = (
            f"The {limit} is {dollars(limit.usd)}. {dollars(spent)} of it is spent, "
            f"and the next call could cost {dollars(needed)}."
        )
        super().__init__("budget", message, "Raise the budget, or lower `max_tokens` or `max_input_tokens`.")
        self.limit, self.left = limit, limit.usd - spent
