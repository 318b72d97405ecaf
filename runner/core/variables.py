"""The environment variables that a user may set, for the reference. Providers declare their own."""

VARIABLES = {
    "CRONOGRAPH_HOME": "Names the state folder, in place of `.cronograph/` in the repo.",
    "CRONOGRAPH_DATABASE_URL": "Keeps the ledger in this PostgreSQL database, in place of SQLite. It takes libpq's "
    "parameters, such as `?sslmode=verify-full`.",
    "CRONOGRAPH_TOKEN": "The shared token for the dashboard and the API. `plan --daemon` sends it.",
    "CRONOGRAPH_ENV": "Chooses the environment, unless `--env` names one. `lint` and `plan` do not read it from "
    "`.env`.",
    "CRONOGRAPH_MODEL": "Uses this model in place of every model, unless `--model` names one.",
    "CRONOGRAPH_DEBUG": "Shows the traceback of an error. It is not read from `.env`.",
    "XDG_CACHE_HOME": "Moves the cache folder that downloaded models are kept in.",
    "HF_ENDPOINT": "Downloads models from this mirror of Hugging Face.",
    "HF_HUB_DOWNLOAD_TIMEOUT": "How many seconds the download of a model may stall.",
    "HTTPS_PROXY": "The proxy for requests. `HTTP_PROXY`, `ALL_PROXY` and `NO_PROXY` work as usual too.",
    "SSL_CERT_FILE": "A file of the certificates to trust. `SSL_CERT_DIR` names a folder of them.",
    "FORWARDED_ALLOW_IPS": "The address of a proxy on another machine, whose `X-Forwarded-For` the dashboard "
    "should believe.",
    "OTEL_EXPORTER_OTLP_ENDPOINT": "Sends traces to this OpenTelemetry collector. Tracing is off without it.",
    "OTEL_EXPORTER_OTLP_HEADERS": "Headers for the collector, such as its key.",
    "OTEL_EXPORTER_OTLP_PROTOCOL": "Either `http/protobuf`, which is the default, or `grpc`, which needs another "
    "package.",
    "OTEL_EXPORTER_OTLP_TIMEOUT": "How many milliseconds one export may take. A number under 100 is read as seconds.",
    "OTEL_EXPORTER_OTLP_TRACES_*": "Each replaces the variable of the same name without `TRACES_`. The endpoint "
    "is used as written, with no `/v1/traces` added.",
    "OTEL_SERVICE_NAME": "The service's name in traces. Default: `cronograph`.",
    "OTEL_RESOURCE_ATTRIBUTES": "Further attributes of the service in traces.",
    "OTEL_TRACES_SAMPLER": "Chooses which runs are traced. A run is kept or dropped as a whole.",
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "Set it to `true` to put prompts and replies in traces.",
    "OTEL_SDK_DISABLED": "Set it to `true` to turn tracing off.",
    "OTEL_TRACES_EXPORTER": "Set it to `none` to turn tracing off.",
}
