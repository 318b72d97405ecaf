"""Whether traces reach their collector."""

from collections.abc import Iterator

from runner.core.environment import environment
from runner.doctor.connections import Result
from runner.tracing.collector import described
from runner.tracing.settings import CAPTURE_VARIABLE, read_settings


def check_tracing() -> Iterator[Result]:
    """Never an error, since no run depends on it."""
    variables, troubles = environment(), list[str]()
    try:
        if (settings := read_settings(variables)) is None:
            if any(name.startswith("OTEL_EXPORTER_OTLP_") and value for name, value in variables.items()):
                off = "Traces are off. They need an endpoint, and neither OTEL_SDK_DISABLED nor the exporter `none`."
                yield Result("warning", "tracing", "OpenTelemetry", off)
            return
        from runner.tracing.exporter import Exporter

        Exporter(settings, troubles.append).probe()
    except Exception as error:  # noqa: BLE001 - as a run would meet it
        yield Result("warning", "tracing", "OpenTelemetry", f"Traces are not sent. {described(error)}")
        return
    text = (
        f"They hold message text, as {CAPTURE_VARIABLE} asks." if settings.with_text else "They hold no message text."
    )
    yield Result(
        "warning" if troubles else "ok",
        "tracing",
        settings.host,
        troubles[0] if troubles else f"It takes traces. {text}",
    )
