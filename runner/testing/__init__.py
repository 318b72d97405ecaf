"""Runs a workflow's tests offline."""
