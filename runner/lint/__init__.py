"""Rejects what cannot be drawn or run. It never runs the repo's code and never uses the network."""
