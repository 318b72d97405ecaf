"""One file per output format, each with `render(findings, repo)`."""
