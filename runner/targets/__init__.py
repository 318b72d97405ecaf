"""A folder for each target: `spec.py` declares it, and `run.py` has `send(target, message)` and `check(target)`."""
