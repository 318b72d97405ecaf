"""docs/architecture.md against the package. test_names.py checks the paths that it names."""

import tomllib

from tests.docs.manual import ROOT, read, table_rows

LAYERS = {row[1].strip("`"): int(row[0]) for row in table_rows(read("docs/architecture.md")) if row[0].isdigit()}


def test_it_lists_every_package():
    assert sorted(LAYERS) == sorted(file.parent.name for file in ROOT.glob("runner/*/__init__.py"))


def test_its_layers_are_the_import_contracts():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    [layers] = [contract["layers"] for contract in contracts if contract["type"] == "layers"]
    held = {package.strip(): number for number, layer in enumerate(layers, 1) for package in layer.split("|")}
    assert held == LAYERS
