"""Sends each run to an OpenTelemetry collector as one trace. It imports the SDK only if an endpoint is set."""
