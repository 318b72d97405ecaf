"""A folder for each tool: `spec.py` declares it, and `run.py` has the context manager `offer(name, tool, visit)`."""
