"""Runs a past run's inputs, slot and fetched items through the working tree."""
