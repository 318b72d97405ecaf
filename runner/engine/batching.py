"""The calls that one pass over a graph puts off, to be sent together once nothing else can go on."""

from dataclasses import dataclass, field
from typing import Any

from runner.language.prices import Model
from runner.records.batches import Route
from runner.records.budgets import Limit
from runner.records.messages import Message


@dataclass(frozen=True, kw_only=True)
class Deferred:
    key: str
    node: str
    workflows: tuple[str, ...]
    model: Model
    route: Route
    body: dict[str, Any]
    """As the live request would be. It is never stored."""
    prompt: list[Message] | None
    """None if messages are turned off."""
    size: int
    usd: float
    """To reserve, at the batch price."""
    limits: tuple[Limit, ...]


@dataclass
class Batching:
    tried: set[str]
    """The keys of calls that have been in a batch. One that has no reply from it is made live."""
    given_up: set[str]
    """The models whose calls are all live from now on."""
    deferred: dict[str, Deferred] = field(default_factory=dict)
    live_steps: set[str] = field(default_factory=set)

    def go_live(self, step: str) -> None:
        """Takes back the calls that a step has put off. It puts off no more."""
        self.live_steps.add(step)
        for key in list(self.deferred):
            if key.partition(":")[0] == step:
                del self.deferred[key]
