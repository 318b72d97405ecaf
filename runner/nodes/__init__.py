"""A folder for each node kind: `spec.py` declares it, and `run.py` has `run(node, visit) -> Outcome`."""
