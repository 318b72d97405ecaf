"""The skills, knowledge, data and code that changed, and the nodes that use each."""

import filecmp
import functools
import os
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from runner.core.files import is_inside, read_prose
from runner.language.dependencies import Changes
from runner.language.mounts import mounts_of
from runner.language.paths import references
from runner.language.workflow import Workflow
from runner.plan.code import MAX_BYTES, Program, program, same_code
from runner.plan.diffs import edit_of, text_difference
from runner.plan.masking import Mask
from runner.plan.model import Difference, Part
from runner.plan.version import Version


class Files:
    def __init__(self, old: Version, new: Version, touched: Collection[str], mask: Mask) -> None:
        self._old, self._new, self._touched, self._mask = old, new, touched, mask
        self._program = functools.cache(program)
        self._difference = functools.cache(self._compare)

    def of(self, name: str) -> dict[Difference, set[str]]:
        """What changed among the files that the workflow uses, or used, with the nodes that do."""
        found: dict[Difference, set[str]] = {}
        for version in (self._new, self._old):
            workflow = version.linter.declared(name)
            for nodes, piece in _pieces(version, workflow, workflow.nodes) if workflow else ():
                for path, part in self._used(piece, version.repo.root):
                    if difference := self._difference(path, part):
                        found.setdefault(difference, set()).update(nodes)
        return dict(sorted(found.items(), key=lambda pair: pair[0].name))

    def _used(self, piece: Workflow, root: Path) -> Iterator[tuple[str, Part]]:
        named = list(references(piece))
        entries = [reference.path for reference in named if reference.role == "function"]
        words = (word for tool in piece.tools.values() for word in getattr(tool, "command", None) or ())
        entries += [piece.folder / word for word in words if "\0" not in word]
        programs = [self._program(entry, root) for entry in entries]
        for path in self._touched if named or programs else ():
            if programs:
                if part := _part_in(programs, root / path):
                    yield path, part
            elif Changes([root / path]).reach(piece):
                if not any(tool.texts("folder") for tool in piece.tools.values()):
                    yield path, "skill" if piece.marked["skill"] else "file"
                elif not (root / path).name.startswith("."):  # the tool reads no hidden file
                    yield path, "knowledge"

    def _compare(self, path: str, part: Part) -> Difference | None:
        roots = (self._old.repo.root, self._new.repo.root)
        old, new = (root / path if os.path.lexists(root / path) else None for root in roots)
        change = edit_of(old, new)
        present = [(file, root) for file, root in zip((old, new), roots, strict=True) if file]
        if not present:
            return None
        if not all(is_inside(file, root) and os.access(file, os.R_OK) and file.is_file() for file, root in present):
            return Difference(change, part, path, note="not a readable file in the repo")
        if old and new and filecmp.cmp(old, new, shallow=False):
            return None
        if any(file.resolve().name.startswith(".env") for file, _ in present):
            return Difference(change, part, path, note="may hold credentials, so not shown")
        sizes = " → ".join(f"{file.stat().st_size:,}" for file, _ in present)
        if any(file.stat().st_size > MAX_BYTES or "\0" in read_prose(file) for file, _ in present):
            return Difference(change, part, path, note=f"binary or over 1 MB, {sizes} bytes")
        before, after = (read_prose(file).rstrip() if file else None for file in (old, new))
        python = part == "code" and path.endswith(".py")
        if before == after or (python and old and new and same_code(old.read_bytes(), new.read_bytes())):
            return None
        return text_difference(part, path, before, after, functools.partial(self._mask, code=python))


def _part_in(programs: list[Program], path: Path) -> Part | None:
    if any(path in one.modules or (one.dynamic and path.suffix == ".py") for one in programs):
        return "code"
    return "file" if any(path.name in one.named for one in programs) else None


def _pieces(version: Version, workflow: Workflow, names: Collection[str]) -> Iterator[tuple[set[str], Workflow]]:
    """These nodes and their tools, each alone in a workflow, with the nodes that it belongs to."""
    mounts = mounts_of(workflow)
    for name in names:
        yield {name}, replace(workflow, nodes={name: workflow.nodes[name]}, tools={})
        if name in mounts and mounts[name].overrides and (copy := version.linter.mounted(workflow, name)):
            # An override can name files of its own. The other files of the copy are the child's.
            own = {node: fields.keys() for node, fields in mounts[name].overrides.items()}
            naming = [node for node in own if own[node] & {"skills", "call", "sources", "overrides"}]
            yield from (({name}, piece) for _, piece in _pieces(version, copy, naming) if not piece.tools)
    for key, tool in workflow.tools.items():
        yield users_of(workflow, key), replace(workflow, nodes={}, tools={key: tool})


def users_of(workflow: Workflow, tool: str) -> set[str]:
    return {
        name
        for name, node in workflow.nodes.items()
        if tool in getattr(node, "tools", ()) or (node.has_body and users_of(workflow.bodies[name], tool))
    }
