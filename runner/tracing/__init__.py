"""Sends each run to an OpenTelemetry collector as one trace. The SDK is imported only if an endpoint is set."""
