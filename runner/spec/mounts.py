"""Mounted workflows: the copy that a mount runs, and everything that a workflow mounts."""

import copy
import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from runner.kinds.nodes.workflow import Mount
from runner.spec.document import Document
from runner.spec.paths import references
from runner.spec.repo import Repo
from runner.spec.validation import check_declared
from runner.spec.workflow import Workflow


def mounts_of(workflow: Workflow) -> dict[str, Mount]:
    return {name: node for name, node in workflow.nodes.items() if isinstance(node, Mount)}


def overridden(parent: Workflow, mount: Mount, child: Workflow) -> Document:
    """The child's document with the overrides applied. A path in one is relative to the parent, which spells it."""
    changed = {name: child.data["nodes"][name] | copy.deepcopy(fields) for name, fields in mount.overrides.items()}
    document = replace(child.document, data=child.data | {"nodes": child.data["nodes"] | changed})
    if parent.folder != child.folder and not check_declared(Workflow, document.data):
        step = os.path.relpath(parent.folder, child.folder)
        for reference in references(Workflow.of(child.name, document)):
            section, name, *rest = reference.at
            if section == "nodes" and rest[0] in mount.overrides.get(str(name), ()):
                holder: Any = changed[str(name)]
                for key in rest[:-1]:
                    holder = holder[key]
                holder[rest[-1]] = os.path.normpath(os.path.join(step, reference.written))  # noqa: PTH118
    return document


def mounted(repo: Repo, parent: Workflow, name: str) -> Workflow:
    """The workflow that a mount runs."""
    if name not in parent.children:
        mount = parent.nodes[name]
        assert isinstance(mount, Mount)
        child = repo.workflow(mount.uses)
        parent.children[name] = Workflow.of(child.name, overridden(parent, mount, child)) if mount.overrides else child
    return parent.children[name]


def family(repo: Repo, workflow: Workflow) -> Iterator[Workflow]:
    """The workflow and each distinct one that it mounts, at any depth. Needs files that lint clean."""
    known, pending = {id(workflow)}, [workflow]
    while pending:
        yield (parent := pending.pop())
        for name in mounts_of(parent):
            if id(child := mounted(repo, parent, name)) not in known:
                known.add(id(child))
                pending.append(child)
