"""One module for each rule, with `check`.

Its docstring says when the rule is broken, `STAGE` when it runs, and `APPLIES_TO` on which files if not on all.
"""
