"""A run's batches: when there is time for one, submitting it, waiting for it and collecting its replies."""
