"""Gets files out of git, with the `git` program."""
