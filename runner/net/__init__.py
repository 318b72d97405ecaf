"""Our own HTTP requests."""
