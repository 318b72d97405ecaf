"""The dashboard, the HTTP API and the metrics. Only `daemon --listen` imports this."""
