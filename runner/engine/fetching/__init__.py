"""The parts of a `fetch` that need no network."""
