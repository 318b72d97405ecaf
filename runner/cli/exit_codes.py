"""What each exit code means, for the reference."""

MEANINGS = {
    0: "The command did its work. A `degraded` or `empty` run counts as that. "
    "`runs list`, `runs search`, `runs show`, `plan` and `replay` exit with 0 whatever they show.",
    1: "Lint, a test, an eval or `doctor` found errors, the run failed or was cancelled, "
    "or a delivery failed for good.",
    2: "The command was used wrongly, or it refused its input.",
    3: "The run waits for an approval.",
}
