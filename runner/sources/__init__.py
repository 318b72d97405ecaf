"""What a `fetch` reads: one module for each source, and `reader`, which runs them together."""
