"""One file per command, each with `command`."""
