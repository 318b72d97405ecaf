"""The page for templates."""

from jinja2.filters import FILTERS

from runner.kinds.node import Node
from runner.kinds.registry import Registry
from runner.language import template_names, templates
from scripts.reference.docstrings import below_summary, of_constants, own, terms
from scripts.reference.kinds import example_of
from scripts.reference.markdown import code, page, table

_JINJA = "[Jinja's own filters](https://jinja.palletsprojects.com/en/stable/templates/#list-of-builtin-filters)"


def variables() -> dict[str, str]:
    run = terms(of_constants(template_names)["RUN_FIELDS"])
    return terms(own(template_names)) | {f"run.{name}": meaning for name, meaning in run.items()}


def write() -> str:
    seen = {name: example_of(kind).variables for name, kind in Registry().kinds("nodes").items()}
    unusual = [(f"`{name}`", code(names)) for name, names in seen.items() if names != Node.variables]
    blocks = [
        below_summary(templates),
        "## Variables",
        table(("Name", "What it holds"), ((f"`{name}`", meaning) for name, meaning in variables().items())),
        f"The templates of a node may use {code(Node.variables)}, except in these kinds.",
        table(("Kind of node", "Its templates may use"), unusual),
        "## Filters",
        f"Templates have {_JINJA}, and the following.",
    ]
    for name, function in templates.ENVIRONMENT.filters.items():
        blocks += [] if name in FILTERS else [f"### `{name}`", own(function)]
    return page("Templates", "the declarations of the variables and filters", blocks)
