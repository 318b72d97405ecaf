"""Calling models. Every call passes through `gateway`."""
