"""Plugin packages, laid out as pip leaves them."""

import sys
import textwrap

import pytest

from runner.kinds import registry
from runner.language import validation


@pytest.fixture
def install(tmp_path, monkeypatch):
    """`install(source, nodes={"shout": "Shout"})` gives a package `acme`. An empty attribute stands for the module."""
    site, modules = tmp_path / "site", []
    site.mkdir()
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(registry, "_plugins", {})
    monkeypatch.setattr(validation, "_schemas", {})

    def install(source, name="acme", **groups):
        modules.append(name)
        (site / f"{name}.py").write_text("from runner.plugins import *\n" + textwrap.dedent(source))
        (info := site / f"{name}-1.0.dist-info").mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        sections = (
            f"[cronograph.{group}]\n" + "".join(f"{key} = {name}:{to}".rstrip(":") + "\n" for key, to in kinds.items())
            for group, kinds in groups.items()
        )
        (info / "entry_points.txt").write_text("\n".join(sections))

    yield install
    registry._kinds.cache_clear()
    for name in modules:
        sys.modules.pop(name, None)
