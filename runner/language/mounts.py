"""Mounted workflows: the copy that a mount runs, and everything that a workflow mounts."""

import copy
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, cast

from runner.kinds.registry import loaded
from runner.language.document import Document
from runner.language.paths import references
from runner.language.repo import Repo
from runner.language.validation import check_declared
from runner.language.workflow import Workflow


class Mount(Protocol):
    """The fields of a node that `is_mount`."""

    uses: str
    with_: dict[str, Any] | None
    overrides: dict[str, dict[str, Any]]


def mount_at(workflow: Workflow, name: str) -> Mount:
    return cast(Mount, workflow.nodes[name])


def mounts_of(workflow: Workflow) -> dict[str, Mount]:
    return {name: mount_at(workflow, name) for name, node in workflow.nodes.items() if node.is_mount}


def overridden_mounts(mount: Mount, copy: Workflow) -> list[str]:
    """The mounts in a copy whose own `overrides` this mount replaces."""
    return [name for name in mounts_of(copy) if "overrides" in mount.overrides.get(name, ())]


class _Spelled(dict[str, Any]):
    """Overrides that an override gave, with the folder of the file that spells them."""

    folder: Path


def _home(parent: Workflow, mount: Mount) -> Path:
    name = next(name for name in parent.nodes if mount_at(parent, name) is mount)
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
    if home != child.folder and not check_declared(Workflow, only_changed.data, loaded()):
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
    mount = mount_at(parent, name)
    return repr((mount.uses, mount.overrides, _home(parent, mount)))


def mounted(repo: Repo, parent: Workflow, name: str) -> Workflow:
    """The workflow that a mount runs."""
    if parent.nodes[name].has_body:
        return parent.bodies[name]
    if name not in parent.children:
        mount = mount_at(parent, name)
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
