"""Whether a text says only what its source says."""
