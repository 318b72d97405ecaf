import json
import sys
from importlib import metadata

import pytest

from runner.core.installation import command_to_add

METADATA = """Name: cronograph
Requires-Dist: click>=8
Requires-Dist: gguf>=0.19; extra == 'local'
Requires-Dist: numpy; extra == "local"
Requires-Dist: mcp<3,>=2; extra == 'mcp'
"""
GIT = {"url": "https://git.example.com/cronograph", "vcs_info": {"vcs": "git", "commit_id": "1a2b"}}
WITH_UV = "uv pip install --python '/my env/python' 'gguf>=0.19' numpy"


@pytest.fixture
def environment(tmp_path, monkeypatch):
    (folder := tmp_path / "cronograph").mkdir()
    (folder / "METADATA").write_text(METADATA)
    monkeypatch.setattr(metadata, "distribution", lambda name: metadata.Distribution.at(folder))
    monkeypatch.setattr(sys, "prefix", str(folder))
    monkeypatch.setattr(sys, "executable", "/my env/python")
    return folder


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"INSTALLER": "pip\n"}, "'/my env/python' -m pip install 'gguf>=0.19' numpy"),
        ({"INSTALLER": "uv"}, WITH_UV),
        ({"INSTALLER": "uv", "pipx_metadata.json": "{}"}, "pipx inject cronograph 'gguf>=0.19' numpy"),
    ],
)
def test_an_extra_is_added_by_its_own_packages_with_the_installer_that_was_used(environment, files, command):
    for name, text in files.items():
        (environment / name).write_text(text)
    assert command_to_add("local") == command


@pytest.mark.parametrize(
    ("asked", "record", "command"),
    [
        ('{name = "cronograph"}', GIT, f"uv tool install 'cronograph[local] @ git+{GIT['url']}'"),
        (
            '{name = "cronograph", extras = ["mcp"]}',
            GIT | {"vcs_info": {"requested_revision": "v1"}},
            f"uv tool install 'cronograph[local,mcp] @ git+{GIT['url']}@v1'",
        ),
        ('{name = "cronograph"}, {name = "mine"}', GIT, WITH_UV),
        ('{name = "cronograph"}', {"url": "file:///deleted/cronograph.whl"}, WITH_UV),
        ('{name = "cronograph"}', {}, WITH_UV),
    ],
)
def test_a_uv_tool_is_installed_again_from_its_source_if_that_loses_nothing(environment, asked, record, command):
    (environment / "INSTALLER").write_text("uv")
    (environment / "direct_url.json").write_text(json.dumps(record))
    (environment / "uv-receipt.toml").write_text(f"[tool]\nrequirements = [{asked}]")
    assert command_to_add("local") == command
