"""Records what a batch that has ended was billed for, and hands its replies to a run that still waits for them."""

from collections import Counter
from dataclasses import replace
from typing import Any

from runner.content.values import plural, shorten
from runner.core import events
from runner.core.times import now
from runner.language.prices import Model
from runner.ledger import batches, messages, runs
from runner.ledger.database import Database
from runner.ledger.logged import logged_write
from runner.ledger.meter import CallMeter
from runner.models.batch_replies import call_of, stored_form
from runner.models.call_spans import add_reply, call_span
from runner.models.transcript import ending_of, message_of
from runner.records.batches import BatchApi, Route
from runner.records.messages import CallError
from runner.runs.batches import waiting
from runner.runs.batches.provider_calls import with_api
from runner.security.secrets import redact_error
from runner.tracing.run_trace import RunTrace
from runner.tracing.span import Span

_LONGEST_SECONDS = 600


def collect(database: Database, batch: batches.BatchRow, model: Model, provider_id: str) -> None:
    """A crash midway leaves the batch open, and what was settled is not settled again."""

    def fetch(api: BatchApi) -> tuple[dict[str, Any], dict[str, str]]:
        results = dict(api.results(provider_id))
        bodies = {entry: body for entry, body in results.items() if not isinstance(body, str)}
        read = dict(zip(bodies, api.messages(model.name, Route(**batch.route), bodies.values()), strict=True))
        return read, {entry: why for entry, why in results.items() if isinstance(why, str)}

    replies, failures = with_api(model, fetch, _LONGEST_SECONDS)
    with database.write() as connection:
        run = runs.locked(connection, batch.run_id)
        calls = {batches.entry_id(batch.id, call.id): call for call in batches.unanswered(connection, batch)}
        answered = {entry: reply for entry, reply in replies.items() if reply and entry in calls}
        # Once the run has gone live, a second reply under the same key would confuse a resume.
        is_awaited = not run.finished and any(one.id == batch.id for one in batches.awaited(connection, run))
        kept = {calls[entry].id: stored_form(reply) for entry, reply in answered.items() if is_awaited}
        batches.keep_replies(connection, batch.id, kept)
    meter, trace = CallMeter(database, run), RunTrace(run)

    def span_of(entry: str) -> Span:
        span, step = call_span(model, calls[entry].node), calls[entry].key.partition(":")[0]
        return replace(span, parent=trace.step_id(step), start=batch.sent.timestamp())

    for entry, reply in answered.items():
        ticket, call = calls[entry].id, call_of(reply, calls[entry].node, model, batch.sent)
        meter.settle(ticket, call, kept.get(ticket), message_of(reply), ending_of(reply))
        if trace.is_on:
            add_reply(span := span_of(entry), reply, call)
            trace.send(span)
    # A reply that cannot be read was billed all the same, so its reservation stays.
    unbilled = [call.id for entry, call in calls.items() if entry not in replies]
    why = next((shorten(redact_error(reason), 300) for reason, _ in Counter(failures.values()).most_common(1)), "")
    with logged_write(database) as connection:
        if not waiting.end(connection, batch, "open", unbilled, given_up=not replies):
            return
        for entry in failures.keys() & calls.keys():
            error = CallError("model", f"The batch gave no reply: {shorten(redact_error(failures[entry]), 300)}")
            messages.fail(connection, run.id, calls[entry].id, error)
            trace.send(replace(span_of(entry), error=(error.kind, error.message)))
        counts = {"answered": len(replies), "unanswered": len(unbilled), "used": is_awaited, "error": why or None}
        events.info("batch.ended", batch=batch.id, run=run.id, model=batch.model, **counts)
        if answered and not is_awaited and run.status != "cancelled":
            late = plural(len(answered), "call")
            waiting.note(connection, batch, f"A batch answered {late} too late to be used. That is billed as well.")
        elif not replies and is_awaited and now() < batch.cancel_at:
            waiting.note(
                connection, batch, f"A batch of {model} answered nothing, so its calls are live. {why}".strip()
            )
