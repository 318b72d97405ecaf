"""The metrics that `/metrics` gives.

`GET /metrics` gives these. They are read from the ledger, so they survive a restart, and all the daemons on one
database give the same figures, except for `cronograph_scheduler_healthy`.
"""

from typing import NamedTuple

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily


class Declaration(NamedTuple):
    meaning: str
    labels: tuple[str, ...] = ()
    is_counter: bool = False


_SPEND = ("schedule", "model")
METRICS = {
    # Not a counter, since a run moves from one status to another.
    "runs": Declaration("The runs in the ledger. A run by hand has no schedule.", ("schedule", "status")),
    "last_success_timestamp_seconds": Declaration(
        "When a run last ended as succeeded, degraded or empty. It is 0 if none has.", ("schedule",)
    ),
    "lateness_seconds": Declaration("The time from the latest slot to its run's start, with jitter.", ("schedule",)),
    "schedule_paused": Declaration("1 if the schedule is paused.", ("schedule",)),
    "cost_usd": Declaration("What the calls with a known price cost, in US dollars.", _SPEND, is_counter=True),
    "unpriced_calls": Declaration("The model calls that have no known price.", _SPEND, is_counter=True),
    "input_tokens": Declaration("The tokens that were sent to models.", _SPEND, is_counter=True),
    "output_tokens": Declaration("The tokens that models wrote.", _SPEND, is_counter=True),
    "outbox_messages": Declaration("The deliveries and alerts that are pending or have failed.", ("status",)),
    "outbox_oldest_pending_seconds": Declaration("How long the oldest pending message has waited."),
    "workers": Declaration("The number of daemons that are alive."),
    "commit_rejected": Declaration("1 if the latest commit was rejected."),
    "scheduler_healthy": Declaration("1 if this daemon's scheduler has no fault."),
}


def family(name: str, value: float | None = None) -> CounterMetricFamily | GaugeMetricFamily:
    """One with labels is empty, and one with none holds the value."""
    meaning, labels, is_counter = METRICS[name]
    return (CounterMetricFamily if is_counter else GaugeMetricFamily)(
        f"cronograph_{name}", meaning, value, labels or None
    )
