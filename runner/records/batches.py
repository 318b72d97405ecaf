"""What passes between a run, the ledger and a provider's batch API."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol

PRICE_SHARE = 0.5
"""Of the live price, at both providers."""
WAITS_FOR_BATCH = "batch"
"""The `reason` of a queued run that does."""


@dataclass(frozen=True)
class Route:
    """What the requests of one batch share, beside their model."""

    path: str
    betas: str = ""


@dataclass(frozen=True)
class Search:
    """For a batch whose id was never stored."""

    name: str
    """Ours. Each of its requests' ids starts with it."""
    size: int
    earliest: datetime
    latest: datetime
    known: frozenset[str]
    """The provider's ids of our other batches."""


@dataclass(frozen=True)
class Found:
    id: str | None = None
    undecided: bool = False
    """A batch that may be ours has not ended, and until then nothing shows whose it is."""


class NotSubmitted(Exception):
    """For certain. After any other error the provider may have the batch."""


class BatchApi(Protocol):
    def submit(self, name: str, route: Route, bodies: Mapping[str, dict[str, Any]]) -> str:
        """`bodies` are the live requests, by id. Gives the provider's id for the batch."""

    def find(self, search: Search) -> Found: ...

    def state(self, batch_id: str) -> Literal["working", "cancelling", "ended"]: ...

    def cancel(self, batch_id: str) -> None: ...

    def results(self, batch_id: str) -> Iterator[tuple[str, dict[str, Any] | str]]:
        """Of one that has ended: each request's id, with the reply's body or why it has none. "" is the whole batch."""

    def messages(self, model: str, route: Route, bodies: Iterable[dict[str, Any]]) -> Iterator[Any]:
        """Each as the LangChain message that a live call gives, or None if it cannot be read."""
