import pytest

from runner.core.errors import Refused
from runner.tracing.settings import read_settings


def read(**options):
    variables = {"ENDPOINT": "http://collector.test:4318", **options}
    return read_settings({k if k.startswith("OTEL") else f"OTEL_EXPORTER_OTLP_{k}": v for k, v in variables.items()})


@pytest.mark.parametrize(
    "options",
    [
        {"ENDPOINT": " ", "HEADERS": "a=b", "OTEL_TRACES_EXPORTER": "otlp"},
        {"OTEL_SDK_DISABLED": "TRUE"},
        {"OTEL_TRACES_EXPORTER": "none"},
    ],
)
def test_it_is_off(options):
    assert read(**options) is None


def test_only_the_general_endpoint_of_http_gets_the_path():
    assert read(ENDPOINT="https://h.test/otel/").endpoint == "https://h.test/otel/v1/traces"
    assert read(TRACES_ENDPOINT="https://h.test/in").endpoint == "https://h.test/in"
    assert read(ENDPOINT="h.test:4317", PROTOCOL="grpc").endpoint == "h.test:4317"
    assert read(ENDPOINT="https://me:key@h.test:1/key").host == "h.test:1"


def test_headers_and_timeouts():
    assert read(HEADERS="a=1", TRACES_HEADERS="Authorization=Basic%20x==, b=2").headers == (
        ("authorization", "Basic x=="),
        ("b", "2"),
    )
    assert [read(TIMEOUT=text).seconds for text in ("", "2500", "2")] == [10, 2.5, 2]


@pytest.mark.parametrize(
    "name, value",
    [
        ("ENDPOINT", "hunter2.test:4318"),
        ("ENDPOINT", "http://h.test:hunter2"),
        ("HEADERS", "Authorization: hunter2"),
        ("HEADERS", "a=hunter2%0Ab"),
        ("TRACES_PROTOCOL", "http/json"),
        ("TIMEOUT", "5s"),
        ("OTEL_TRACES_EXPORTER", "zipkin"),
    ],
)
def test_a_bad_value_is_refused_by_its_name_and_no_secret_is_quoted(name, value):
    with pytest.raises(Refused, match=name) as refusal:
        read(**{name: value})
    assert refusal.value.hint and "hunter2" not in str(refusal.value)
