"""The parts of a `rank`: telling which items are one story, how a story moves between runs, and their order."""
