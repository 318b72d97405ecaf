"""Runs the committed schedules: a clock, a queue with its workers, and a loop that follows git."""
