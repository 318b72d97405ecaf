"""Secrets and personal data, and keeping them out of what is written down."""
