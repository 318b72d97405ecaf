"""Finds out now what would otherwise fail the first morning. It spends nothing."""
