"""Mounted workflows: the copy that a mount runs, and everything that a workflow mounts."""

import copy
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from runner.kinds.nodes.workflow import Mount
from runner.spec.document import Document
from runner.spec.paths import references
from runner.spec.repo import Repo
from runner.spec.validation import check_declared
from runner.spec.workflow import Workflow


def mounts_of(workflow: Workflow) -> dict[str, Mount]:
    return {name: node for name, node in workflow.nodes.items() if isinstance(node, Mount)}


def overridden_mounts(mount: Mount, copy: Workflow) -> list[str]:
    """The mounts in a copy whose own `overrides` this mount replaces."""
    return [name for name in mounts_of(copy) if "overrides" in mount.overrides.get(name, ())]


class _Spelled(dict[str, Any]):
    """Overrides that an override gave, with the folder of the file that spells them."""

    folder: Path


def _home(parent: Workflow, mount: Mount) -> Path:
    name = next(name for name, node in parent.nodes.items() if node is mount)
    written = parent.data["nodes"][name].get("overrides")
    return written.folder if isinstance(written, _Spelled) else parent.folder


def overridden(parent: Workflow, mount: Mount, child: Workflow) -> Document:
    """The child's document with the overrides applied. A path in one is relative to the file that spells it."""
    home = _home(parent, mount)
    changed = {name: child.data["nodes"][name] | copy.deepcopy(fields) for name, fields in mount.overrides.items()}
    for name, fields in mount.overrides.items():
        if isinstance(fields.get("overrides"), dict):
            changed[name]["overrides"] = nested = _Spelled(changed[name]["overrides"])
            nested.folder = home
    only_changed = replace(child.document, data={"nodes": changed, "edges": []})
    if home != child.folder and not check_declared(Workflow, only_changed.data):
        step = os.path.relpath(home, child.folder)
        for reference in references(Workflow.of(child.name, only_changed)):
            _, node, *rest = reference.at
            if rest[0] in mount.overrides[str(node)]:
                holder: Any = changed[str(node)]
                for key in rest[:-1]:
                    holder = holder[key]
                holder[rest[-1]] = os.path.normpath(os.path.join(step, reference.written))  # noqa: PTH118
    return replace(child.document, data=child.data | {"nodes": child.data["nodes"] | changed})


def copy_key(parent: Workflow, name: str) -> str:
    """Equal for mounts that run equal copies. Without sharing, each level of mounts could double their number."""
    mount = parent.nodes[name]
    assert isinstance(mount, Mount)
    return repr((mount.uses, mount.overrides, _home(parent, mount)))


def mounted(repo: Repo, parent: Workflow, name: str) -> Workflow:
    """The workflow that a mount runs."""
    if name not in parent.children:
        mount = parent.nodes[name]
        assert isinstance(mount, Mount)
        child = repo.workflow(mount.uses)
        if mount.overrides:
            if (key := copy_key(parent, name)) not in repo.copies:
                repo.copies[key] = Workflow.of(child.name, overridden(parent, mount, child))
            child = repo.copies[key]
        parent.children[name] = child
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
