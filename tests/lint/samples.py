"""Short ways to write the files that the linter's tests need."""

import json
import re

from runner.language.repo import Repo
from runner.lint.linter import Linter
from tests.support.graphs import as_yaml

_NEEDED = {
    "router": {"branches": {"left": "", "right": ""}},
    "switch": {"cases": {"hit": "value"}},
    "grader": {"criteria": "Good."},
    "guard": {"rules": {"email": "redact"}},
    "fetch": {"sources": [{"feed": "https://example.com/feed"}]},
    "python": {"call": "code.py:f"},
    "workflow": {"uses": "child"},
}


def wired(edges, top=None, **fields):
    """A workflow from edges parted by `;`. A node's name is its kind, with a number or none. None leaves it out."""
    chains = [chain.strip() for chain in edges.split(";") if chain.strip()]
    names = dict.fromkeys([*(name for chain in chains for name in re.findall(r"(?<![.\w])\w+", chain)), *fields])
    nodes = {}
    for name in names:
        if (given := fields.get(name, {})) is not None:
            kind = name.rstrip("0123456789")
            nodes[name] = {"type": kind, **_NEEDED.get(kind, {}), **given}
    return as_yaml({**(top or {}), "nodes": nodes, "edges": chains})


def one_agent(top=None, **fields):
    return wired("input -> agent -> output", top, agent=fields)


def mounting(uses="child", top=None, **fields):
    return wired("input -> workflow -> output", top, workflow={"uses": uses, **fields})


def lines(**keys):
    """A file with each key on a line of its own."""
    return "".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items())


def write(project, files):
    """A bare name is a workflow's."""
    for name, content in files.items():
        project.write(name if "." in name else f"workflows/{name}.yaml", content)


def found(project, files):
    """Each finding as `FILE RULE PLACE`, where the place is the key or the edge that its line starts with."""
    write(project, files)
    repo, told = Repo(project.root), []
    for finding in Linter(repo).check_all():
        line = repo.document(repo.root / finding.path).line(finding.line)
        name = finding.path.removeprefix("workflows/").removeprefix("schedules/").removesuffix(".yaml")
        told.append(f"{name} {finding.rule} {line.strip().removeprefix('- ').partition(':')[0]}".strip())
    return told
