"""One module for each rule, with `check`. Its docstring says when the rule is broken, and its `STAGE` when it runs."""
