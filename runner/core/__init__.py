"""Errors, files, time, threads and processes. Nothing here knows what a workflow is."""
