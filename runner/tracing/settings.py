"""What the standard OpenTelemetry variables ask for."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from runner.core.errors import Refused

CAPTURE_VARIABLE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_HEADER = re.compile(r"\s*([\w.%-]+)\s*=\s*([ -~]*)", re.ASCII)
_SMALLEST_MILLISECONDS = 100


@dataclass(frozen=True, repr=False)
class Settings:
    endpoint: str
    protocol: str
    headers: tuple[tuple[str, str], ...]
    seconds: float
    with_text: bool
    service: tuple[str, str]
    """The SDK reads these for itself. They are here so that a change to them counts as other settings."""

    @property
    def host(self) -> str:
        """The rest of the endpoint may hold a key."""
        return urlsplit(self.endpoint if "://" in self.endpoint else f"//{self.endpoint}").netloc.rpartition("@")[2]


def read_settings(variables: Mapping[str, str]) -> Settings | None:
    """None if tracing is off. Raises Refused, which never quotes an endpoint or a header."""

    def value(name: str) -> str:
        return variables.get(name, "").strip()

    def variable(option: str) -> str:
        for_traces = f"OTEL_EXPORTER_OTLP_TRACES_{option}"
        return for_traces if value(for_traces) else f"OTEL_EXPORTER_OTLP_{option}"

    exporters = {name.strip() for name in (value("OTEL_TRACES_EXPORTER") or "otlp").lower().split(",")}
    endpoint = value(variable("ENDPOINT"))
    if not endpoint or value("OTEL_SDK_DISABLED").lower() == "true" or "none" in exporters:
        return None
    if "otlp" not in exporters:
        raise Refused("OTEL_TRACES_EXPORTER names an exporter that Cronograph lacks.", "Set it to otlp or none.")
    protocol = value(variable("PROTOCOL")).lower() or "http/protobuf"
    if protocol not in ("http/protobuf", "grpc"):
        raise Refused(f"{variable('PROTOCOL')} is {protocol!r}.", "Set it to http/protobuf or grpc.")
    if not _is_address(endpoint if "://" in endpoint or protocol != "grpc" else f"https://{endpoint}"):
        raise Refused(f"{variable('ENDPOINT')} is not a URL.", "Write it as in http://localhost:4318.")
    if protocol != "grpc" and "TRACES" not in variable("ENDPOINT"):
        base = urlsplit(endpoint)
        endpoint = base._replace(path=f"{base.path.rstrip('/')}/v1/traces").geturl()
    return Settings(
        endpoint,
        protocol,
        _headers(variable("HEADERS"), value(variable("HEADERS"))),
        _seconds(variable("TIMEOUT"), value(variable("TIMEOUT")) or "10000"),
        value(CAPTURE_VARIABLE).lower() in ("true", "span_only", "span_and_event"),
        (value("OTEL_SERVICE_NAME"), value("OTEL_RESOURCE_ATTRIBUTES")),
    )


def _is_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False


def _headers(variable: str, text: str) -> tuple[tuple[str, str], ...]:
    pairs = [_HEADER.fullmatch(unquote(pair)) for pair in text.split(",") if pair.strip()]
    if not all(pairs):
        raise Refused(f"{variable} is not a list of headers.", "Write it as name=value,name=value.")
    return tuple((pair[1].lower(), pair[2].strip()) for pair in pairs if pair)


def _seconds(variable: str, text: str) -> float:
    """The standard says milliseconds, but Python's SDK reads seconds, so both are met with."""
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number < 1e9:
        raise Refused(f"{variable} is {text!r}.", "Give a number of milliseconds, such as 10000.")
    return number / 1000 if number >= _SMALLEST_MILLISECONDS else number or 3600  # 0 asks for no limit
