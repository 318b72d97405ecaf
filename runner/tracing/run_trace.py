"""One run's trace. Its ids follow from the run's id, so any process that carries the run on adds to the same one."""

import contextlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from runner.content.values import Value, map_strings
from runner.core.errors import RunError
from runner.ledger import records
from runner.ledger.runs import RunRow
from runner.security.secrets import redact, redact_error
from runner.tracing.collector import current_collector, never_failing
from runner.tracing.span import Attribute, Span, derived_id

_LONGEST_TEXT = 32_000
_LAST_PART = re.compile(r"[/:#+]?[^/:#+]*$")


class RunTrace:
    """With no run, for a test's run, or with no collector, it sends nothing."""

    def __init__(self, run: RunRow | None = None) -> None:
        self._run = run
        self._collector = current_collector() if run and run.trigger != "test" else None
        self._steps: dict[str, int] = {}
        self._tries: Counter[str] = Counter()
        self.withhold: Callable[[Value], Value] = lambda value: value
        """Takes out of text what a guard may block."""

    @property
    def is_on(self) -> bool:
        return self._collector is not None

    @property
    def with_text(self) -> bool:
        return self._collector is not None and self._collector.with_text

    def step_id(self, key: str, tries: int = 0) -> int:
        """The same after a pause or a kill, so the step's span adopts the calls of the earlier process."""
        assert self._run
        return derived_id(8, self._run.id, self._run.attempt, key, tries)

    @contextlib.contextmanager
    def timed(
        self, span: Span, *, under: str, step: str = "", unless: tuple[type[Exception], ...] = ()
    ) -> Iterator[Span]:
        """`under` is a key that starts with that of the parent step. `unless` are the errors that only put it off."""
        if not self.is_on:
            yield span
            return
        while under and under not in self._steps:
            under = _LAST_PART.sub("", under, count=1)
        span.parent = self._steps.get(under)
        if step:  # a mount that is tried again takes a failed step again, under the same key
            span.id = self._steps[step] = self.step_id(step, self._tries[step])
            self._tries[step] += 1
        try:
            yield span
        except unless:
            raise
        except Exception as error:
            span.error = error.kind if isinstance(error, RunError) else type(error).__name__, str(error)
            self.send(span)
            raise
        self.send(span)

    def send(self, span: Span) -> None:
        """One with no parent goes under the run's span."""
        if self.is_on:
            assert self._run
            self._send(replace(span, parent=span.parent or self.step_id("")))

    def end_attempt(self) -> None:
        """Sends the run's own span. That of a later attempt goes under the first, so the trace has one root."""
        if not (self.is_on and (run := self._run)):
            return
        record = records.summary(run)
        told = ("trigger", "attempt", "commit", "dirty", "cost_usd", "input_tokens", "output_tokens")
        attributes: dict[str, Attribute] = {f"cronograph.run.{name}": getattr(record, name) for name in told}
        attributes |= {f"cronograph.label.{name}": value for name, value in record.labels.items()}
        attributes |= {
            "cronograph.run.status": record.status if run.finished else "retrying",
            "gen_ai.operation.name": "invoke_workflow",
            "gen_ai.workflow.name": run.workflow,
            "gen_ai.agent.name": run.workflow,  # what later versions of the conventions call it
        }
        span = Span(
            f"invoke_workflow {run.workflow}",
            attributes,
            id=self.step_id(""),
            parent=derived_id(8, run.id, 1, "", 0) if run.attempt > 1 else None,
            start=(run.started or run.created).timestamp(),
            end=run.finished and run.finished.timestamp(),
            error=(record.error.kind, record.error.message) if record.error else None,
        )
        self._send(span)

    def _send(self, span: Span) -> None:
        assert self._run and self._collector
        with never_failing():
            attributes = redact(span.attributes | {"gen_ai.conversation.id": self._run.thread}) | {
                "cronograph.run.id": self._run.id,
                "cronograph.run.schedule": self._run.schedule,
                "vcs.ref.head.revision": self._run.commit,
            }
            if self.with_text:
                attributes |= {name: self._as_text(value) for name, value in span.text.items()}
            if span.error:
                span.error = span.error[0], self._as_text(redact_error(span.error[1])) if self.with_text else ""
            self._collector.exporter.send(derived_id(16, self._run.id), replace(span, attributes=attributes))

    def _as_text(self, value: Value) -> str:
        """Cut last, so that no secret is cut in two."""
        value = map_strings(self.withhold([redact(value)])[0], _cut)
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
        return text.encode(errors="replace").decode()


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
