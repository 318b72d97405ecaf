"""Writes a run as a test of its workflow, for `runs to-test`."""
