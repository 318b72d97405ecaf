"""Requests to a provider's batch API: each within a time limit, and with one kind of error."""

from collections.abc import Callable
from typing import TypeVar

from runner.content.values import shorten
from runner.core.deadline import Deadline
from runner.core.errors import CronographError
from runner.language.prices import Model
from runner.net.http import Trace, closing_connections
from runner.records.batches import BatchApi
from runner.security.secrets import redact_error

T = TypeVar("T")
LONGEST_SECONDS = 120
"""Limit: Submitting a batch may take {:time}. After that, the daemon looks for the batch at the provider, and never
sends it again.
"""


class ProviderTrouble(CronographError):
    pass


def with_api(model: Model, work: Callable[[BatchApi], T], seconds: float = LONGEST_SECONDS) -> T:
    from runner.models import clients
    from runner.models.connections import call_trace

    def traced(trace: Trace) -> T:
        call_trace.set(trace)
        return work(model.kind.batches(clients.access(model)))

    try:
        with closing_connections() as trace:
            return Deadline().within(seconds, f"The batch API of {model}").call(lambda: traced(trace))
    except Exception as error:  # each provider has exceptions of its own
        raise ProviderTrouble(shorten(" ".join(redact_error(str(error)).split()), 300)) from error
