"""The SDK's pipeline to one collector. It is never made the global one, so no other library exports through it."""

import logging
import re
import time
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from contextvars import ContextVar
from importlib import import_module
from importlib.metadata import version

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter, SpanExportResult
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from opentelemetry.sdk.trace.sampling import Decision

from runner.core.errors import Refused
from runner.core.installation import command_to_install
from runner.core.threads import in_background
from runner.tracing.settings import Settings
from runner.tracing.span import Span

_MOST_QUEUED = 20_000
_LONGEST_SILENCE_SECONDS = 1
_LONGEST_FLUSH_SECONDS = 1.5
_LONGEST_PROBE_SECONDS = 5
_POLL_SECONDS = 0.02
_REASONS = {
    r"code: (40[13])\b": "It answers HTTP {}. Check OTEL_EXPORTER_OTLP_HEADERS.",
    r"code: (\d+)": "It answers HTTP {}. Check the endpoint and the protocol.",
    r"UNAUTHENTICATED|PERMISSION_DENIED": "It refuses the request. Check OTEL_EXPORTER_OTLP_HEADERS.",
    r"SSL|TLS|certificate": "There is no TLS connection to it. Check the endpoint and its certificate.",
    r"timed out|DEADLINE": "It does not answer in time.",
    r"Too Many Requests|Service Unavailable|Gateway": "It is busy or down.",
    r"": "It cannot be reached. Check the endpoint, and that the collector runs.",
}

_ids: ContextVar[tuple[int, int | None]] = ContextVar("ids")
_complaints: ContextVar[list[str]] = ContextVar("complaints")


class _GivenIds(RandomIdGenerator):
    def generate_trace_id(self) -> int:
        return _ids.get()[0]

    def generate_span_id(self) -> int:
        return _ids.get()[1] or super().generate_span_id()


class _Complaints(logging.Handler):
    """The SDK tells why an export failed only in its log, which would otherwise reach standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        _complaints.get([]).append(record.getMessage())


logging.getLogger("opentelemetry").addHandler(_Complaints(logging.WARNING))


class _Watched(SpanExporter):
    def __init__(self, inner: SpanExporter, failed: Callable[[str], None]) -> None:
        self._inner, self._failed = inner, failed
        self._began: float | None = None
        self._complaints: list[str] = []

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        self._began, self._complaints = time.monotonic(), []
        _complaints.set(self._complaints)
        result = self._inner.export(spans)
        if result is not SpanExportResult.SUCCESS:
            self._failed(self.reason())
        self._began = None
        return result

    def is_stuck(self) -> bool:
        """Whether the export under way is waiting to try again, or has had no answer."""
        began = self._began
        return began is not None and (bool(self._complaints) or time.monotonic() - began > _LONGEST_SILENCE_SECONDS)

    def reason(self) -> str:
        """In our words, since the SDK's can quote the endpoint."""
        said = " ".join(self._complaints) or "timed out"
        found = ((re.search(pattern, said), reason) for pattern, reason in _REASONS.items())
        return next(reason.format(*match.groups()) for match, reason in found if match)


class Exporter:
    def __init__(self, settings: Settings, failed: Callable[[str], None]) -> None:
        """Raises Refused. `failed` is told why spans were lost, in any thread."""
        self._failed, self._watched = failed, _Watched(_otlp_exporter(settings), failed)
        resource = Resource.create()
        if str(resource.attributes["service.name"]).startswith("unknown_service"):
            resource = resource.merge(Resource({"service.name": "cronograph"}))
        self._provider = TracerProvider(resource=resource, id_generator=_GivenIds(), shutdown_on_exit=False)
        # With no delay, a kill loses little, and an exit has little left to send.
        processor = BatchSpanProcessor(self._watched, max_queue_size=_MOST_QUEUED, schedule_delay_millis=0)
        self._provider.add_span_processor(processor)
        self._tracer = self._provider.get_tracer("cronograph", version("cronograph"))

    def send(self, trace_id: int, span: Span) -> None:
        """Only queues it. Its attributes and its error go as they are."""
        context = Context()
        if self._provider.sampler.should_sample(context, trace_id, span.name).decision is Decision.DROP:
            return  # asked as for a root, so that a run is kept or dropped whole
        if span.parent:
            parent = trace.SpanContext(trace_id, span.parent, False, trace.TraceFlags(trace.TraceFlags.SAMPLED))
            context = trace.set_span_in_context(trace.NonRecordingSpan(parent), context)
        _ids.set((trace_id, span.id))
        kind = trace.SpanKind.CLIENT if span.is_client else trace.SpanKind.INTERNAL
        attributes = {name: value for name, value in span.attributes.items() if value is not None}
        made = self._tracer.start_span(span.name, context, kind, attributes, start_time=int(span.start * 1e9))
        if span.error:
            made.set_attribute("error.type", span.error[0])
            made.set_status(trace.StatusCode.ERROR, span.error[1] or None)
        made.end(int(max(span.start, span.end or time.time()) * 1e9))

    def flush(self) -> None:
        """Gives up as soon as the collector is in trouble. The SDK's own flush has no time limit."""
        self._wait_for(self._provider.force_flush, _LONGEST_FLUSH_SECONDS, self._watched.is_stuck)

    def probe(self) -> None:
        """Sends a request that holds no span."""
        self._wait_for(lambda: self._watched.export([]), _LONGEST_PROBE_SECONDS, lambda: False)

    def _wait_for(self, work: Callable[[], object], seconds: float, is_hopeless: Callable[[], bool]) -> None:
        outcome, give_up = in_background(work), time.monotonic() + seconds
        while not wait([outcome], _POLL_SECONDS).done:
            if time.monotonic() > give_up or is_hopeless():
                return self._failed(self._watched.reason())
        outcome.result()


def _otlp_exporter(settings: Settings) -> SpanExporter:
    transport = "grpc" if settings.protocol == "grpc" else "http"
    try:
        module = import_module(f"opentelemetry.exporter.otlp.proto.{transport}.trace_exporter")
    except ImportError:
        package = f"opentelemetry-exporter-otlp-proto-{transport}=={version('opentelemetry-sdk')}"
        other = "Use the protocol http/protobuf, usually on port 4318, or run" if transport == "grpc" else "Run"
        hint = f"{other}: {command_to_install([package])}"
        raise Refused(f"The exporter for {settings.protocol} is not installed.", hint) from None
    exporter: SpanExporter = module.OTLPSpanExporter(
        endpoint=settings.endpoint, headers=dict(settings.headers), timeout=settings.seconds
    )
    return exporter
