"""In real processes, since what matters is what reaches standard error, and that they exit."""

import importlib.util
import json
import os
import subprocess
import sys

import pytest

from tests.support.project import COMMAND
from tests.support.rig import PAID, PLAIN
from tests.support.web import Reply, refusing_url

pytestmark = pytest.mark.long


def warning_of_a_run(project):
    project.workflow(PLAIN)
    done = subprocess.run(
        [COMMAND, "run", "w", "--json"], cwd=project.root, capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "succeeded")
    (line,) = done.stderr.splitlines()
    assert line.startswith("Warning: Traces ")
    return line


def test_a_collector_that_is_down(project):
    with refusing_url() as url:
        os.environ["OTEL_EXPORTER_OTLP_ENDPOINT"] = url.replace("//", "//me:hunter2@")
        warning = warning_of_a_run(project)
    assert "cannot be reached" in warning and "hunter2" not in warning


def test_a_collector_that_hangs_is_not_waited_for(project, otlp):
    os.environ["OTEL_EXPORTER_OTLP_TIMEOUT"] = "600000"
    otlp.site.routes["/v1/traces"] = lambda request: otlp.site.closing.wait() and ""
    assert "does not answer" in warning_of_a_run(project)


@pytest.mark.skipif(importlib.util.find_spec("grpc") is not None, reason="gRPC is installed")
def test_a_protocol_that_is_not_installed(project, otlp):
    os.environ["OTEL_EXPORTER_OTLP_PROTOCOL"] = "grpc"
    assert "opentelemetry-exporter-otlp-proto-grpc" in warning_of_a_run(project)
    assert otlp.site.requests == []


@pytest.mark.parametrize("is_on", [False, True])
def test_the_exporter_is_imported_only_if_asked_for_and_is_never_global(project, model, otlp, is_on):
    if not is_on:
        del os.environ["OTEL_EXPORTER_OTLP_ENDPOINT"]
    program = f"""
import sys, runner
runner.load_workflow({str(project.workflow(PAID))!r}).ask()
from opentelemetry import trace
print("opentelemetry.exporter" in sys.modules, type(trace.get_tracer_provider()).__name__)"""
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert (said.stdout, said.stderr) == (f"{is_on} ProxyTracerProvider\n", "")
    assert len(otlp.spans()) == 5 * is_on


def test_doctor_asks_the_collector(project, otlp):
    def told():
        return [(one["status"], one["message"]) for one in project.cli("doctor --json") if one["area"] == "tracing"]

    project.workflow(PLAIN)
    assert told() == [("ok", "It takes traces. They hold no message text.")]
    assert len(otlp.site.requests) == 1 and otlp.spans() == []
    otlp.site.routes["/v1/traces"] = Reply(status=401)
    assert told() == [("warning", "It answers HTTP 401. Check OTEL_EXPORTER_OTLP_HEADERS.")]
    os.environ["OTEL_SDK_DISABLED"] = "true"
    assert "Traces are off" in told()[0][1]
    del os.environ["OTEL_EXPORTER_OTLP_ENDPOINT"]
    assert told() == []
