"""One module for each rule, with `check`. Its docstring says when the rule is broken, `STAGE` when it runs, and
`APPLIES_TO` on which files if not on all. Its example is in scripts/reference/rule_examples.yaml.

An error fails lint. A warning fails it only with `--strict`. To silence a warning, put `# cronograph: ignore[RULE]` on
the line that is reported, with commas between several rules. An error cannot be silenced.

One mistake gives one finding. Of the rules from `syntax` to `fan-out`, only the first that a file breaks is reported.
If it breaks none of them, all the other rules are checked.

A file is not blamed for an error in a file that it refers to. A mount's `overrides` are applied to a copy of the
mounted workflow, and what they break is reported at the override. Tests and evals are checked against their workflow
once that has no errors.

A run makes the same checks on the files that it uses, and is refused if they have an error. It does not read tests or
evals. It is also not refused for what it could cost, because its budgets stop it when they are spent.
"""
