"""An OTLP receiver on loopback, which decodes what it is sent with the official protobuf definitions."""

import contextlib
import os
from dataclasses import dataclass

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from runner.tracing import collector
from tests.support.web import Reply, serve


@dataclass
class Received:
    name: str
    trace: bytes
    id: bytes
    parent: bytes
    attributes: dict
    resource: dict
    error: str | None
    """The description, which may be empty, if its status is an error."""


def _plain(value):
    held = getattr(value, value.WhichOneof("value"))
    return [_plain(inner) for inner in held.values] if value.HasField("array_value") else held


def _as_dict(attributes):
    return {pair.key: _plain(pair.value) for pair in attributes}


class Receiver:
    def __init__(self, site):
        self.site = site

    def spans(self, start=""):
        collector.flush_traces()
        return [
            Received(
                span.name,
                span.trace_id,
                span.span_id,
                span.parent_span_id,
                _as_dict(span.attributes),
                _as_dict(group.resource.attributes),
                span.status.message if span.status.code == span.status.STATUS_CODE_ERROR else None,
            )
            for request in list(self.site.requests)
            for group in ExportTraceServiceRequest.FromString(request.body).resource_spans
            for scope in group.scope_spans
            for span in scope.spans
            if span.name.startswith(start)
        ]

    def tree(self):
        """Each span as its path from the root, with `!` after a failed one. They must make one whole trace."""
        spans = self.spans()
        by_id = {span.id: span for span in spans}
        assert len(by_id) == len(spans) and len({span.trace for span in spans}) == 1
        assert sum(not span.parent for span in spans) == 1

        def path(span):
            return [*path(by_id[span.parent]), span.name] if span.parent else []

        return sorted((" > ".join(path(span)) or span.name) + "!" * (span.error is not None) for span in spans)

    def sent(self):
        collector.flush_traces()
        return b"".join(request.body for request in self.site.requests).decode(errors="ignore")


@pytest.fixture
def otlp(monkeypatch):
    monkeypatch.setattr(collector, "_opened", {})
    with contextlib.ExitStack() as stack:
        site = stack.enter_context(serve({"/v1/traces": Reply(headers={"Content-Type": "application/x-protobuf"})}))
        os.environ["OTEL_EXPORTER_OTLP_ENDPOINT"] = site.url
        stack.callback(collector.flush_traces)
        yield Receiver(site)
