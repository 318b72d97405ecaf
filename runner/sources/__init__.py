"""A folder for each source: `spec.py` declares it, and `run.py` has `read(source, context) -> Reading`."""
