"""The page of lint rules."""

import importlib
import pkgutil

from runner.kinds.registry import Registry
from runner.lint import formats, rules
from scripts.reference.docstrings import below_summary, own
from scripts.reference.markdown import fenced, file_example, page, table
from scripts.reference.rule_examples import EXAMPLES, SHARED, lint


def write() -> str:
    known = Registry().kinds("rules")
    severities = {
        name: "warning" if getattr(rule, "STAGE", "") == "warning" else "error" for name, rule in known.items()
    }
    rows = ((f"[`{name}`](#{name})", severities[name], own(rule).partition("\n\n")[0]) for name, rule in known.items())
    blocks = [
        "[`cronograph lint`](commands.md#lint) checks these rules, in this order.",
        table(("Rule", "Severity", "It is broken when"), rows),
        "## How findings are reported",
        below_summary(rules),
        "## Output formats",
        "Findings go to standard output, and their count to standard error.",
        table(("`--format`", "What it prints"), _formats()),
        _run(EXAMPLES["unknown-workflow"], "--format", "json"),
        "## The examples",
        "The output under each rule is what lint prints for its example, in a repo that also holds this workflow.",
        *_files(SHARED),
    ]
    for name, rule in known.items():
        summary, _, details = own(rule).partition("\n\n")
        blocks += [f"## `{name}`", f"**{severities[name].capitalize()}.** {summary}"]
        blocks += [*_files(EXAMPLES[name]), _run(EXAMPLES[name]), details]
    return page("Lint rules", "each rule's own description and a real run of its example", blocks)


def _formats() -> list[tuple[str, str]]:
    names = [found.name for found in pkgutil.iter_modules(formats.__path__)]
    return [(f"`{name}`", own(importlib.import_module(f"{formats.__name__}.{name}"))) for name in names]


def _files(files: dict[str, str]) -> list[str]:
    return [file_example(path, text) for path, text in files.items()]


def _run(files: dict[str, str], *flags: str) -> str:
    return fenced("console", f"$ {' '.join(('cronograph', 'lint', *flags))}\n{lint(files, *flags)}")
