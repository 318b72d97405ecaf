"""A run record in words."""

import json
from collections import Counter
from collections.abc import Iterator

from runner.content.items import is_item
from runner.content.values import as_text, dollars, plural
from runner.core.times import parse_time, spell_duration
from runner.records.batches import WAITS_FOR_BATCH
from runner.records.run import RunRecord


def took(record: RunRecord) -> str:
    if not record.started or not record.finished:
        return ""
    return spell_duration((parse_time(record.finished) - parse_time(record.started)).total_seconds())


def headline(record: RunRecord) -> str:
    status = {"empty": "found nothing new", "degraded": "succeeded with warnings", "cancelled": "was cancelled"}.get(
        record.status, record.status if record.status in ("succeeded", "failed") else f"is {record.status}"
    )
    why = f" ({record.reason})" if record.reason else ""
    time = f" in {took(record)}" if took(record) else ""
    tokens = f"{record.input_tokens:,} tokens in and {record.output_tokens:,} out"
    tokens += f" ({record.reasoning_tokens:,} of them reasoning)" if record.reasoning_tokens else ""
    calls = plural(len(record.calls), "model call")
    line = f"Run {record.id} {status}{why}{time}: {calls}, {tokens}, cost {dollars(record.cost_usd)}."
    if record.reason == WAITS_FOR_BATCH:
        line += f" It waits for a batch of {plural(record.unanswered_calls, 'call')}."
    elif record.unanswered_calls:
        line += f" {plural(record.unanswered_calls, 'more call')} had no reply, and may be billed."
    return line


def notes(record: RunRecord) -> Iterator[tuple[str, str | None]]:
    """What the reader must not miss, each line with its colour."""
    error = record.error
    for (node, message), count in Counter((warning.node, warning.message) for warning in record.warnings).items():
        if not (error and error.message and message.endswith(error.message)):  # else it is said below
            times = f" ({count} times)" if count > 1 else ""
            yield f"Warning{f' at {node}' if node else ''}{times}: {message}", "yellow"
    if error:
        yield f"Error{f' at {error.node}' if error.node else ''}: {error.message}", "red"
    for waiting in record.waiting:
        verdict = (
            f"\nThe grader said {waiting.verdict['verdict']}. {waiting.verdict['feedback']}" if waiting.verdict else ""
        )
        # A tool's arguments are shown whole, even if they look like an item.
        shown = json.dumps(waiting.candidate, ensure_ascii=False) if is_item(waiting.candidate) else waiting.candidate
        yield f"{as_text(shown)}\n\nWaiting at {waiting.node}: {waiting.message}{verdict}".rstrip(), None
    if record.waiting:
        yield f"Answer with `cronograph approve {record.id}` or `cronograph reject {record.id} --note TEXT`.", None
    for delivery in record.deliveries:
        if delivery.status == "sent":
            yield f"Saved to {delivery.detail}" if delivery.detail else f"Sent to {delivery.target}.", None
        else:
            outlook = "The daemon will try again." if delivery.status == "pending" else ""
            yield f"Not delivered to {delivery.target}: {delivery.detail} {outlook}".rstrip(), "red"
