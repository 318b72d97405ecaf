"""One run: admit, pin, execute, record, deliver. It knows nothing of the queue, so it works with no daemon."""
