"""A file per output format, each with `render(plan)`."""
