"""The page for the GitHub action."""

from pathlib import Path

import yaml

from scripts.reference.markdown import page, table


def write() -> str:
    action = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_bytes())
    inputs = (
        (f"`{name}`", one["default"] and f"`{one['default']}`", one["description"])
        for name, one in action["inputs"].items()
    )
    blocks = [
        f"{action['description']} [The guide](../guides/ci.md) shows a job that uses it.",
        "## Inputs",
        table(("Input", "Default", "Meaning"), inputs),
        "## Outputs",
        table(("Output", "Meaning"), ((f"`{name}`", one["description"]) for name, one in action["outputs"].items())),
    ]
    return page("GitHub action", "action.yml", blocks)
