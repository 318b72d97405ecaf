"""Writes files into a user's repo: a new repo, or a workflow from the gallery."""
