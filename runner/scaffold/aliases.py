"""Gives a repo the model aliases that an example names. The rest of its settings stays as it was typed."""

import codecs
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from runner.core.errors import Refused
from runner.language.document import read_document
from runner.language.evals import Eval
from runner.language.file import File
from runner.language.repo import Repo
from runner.language.workflow import Workflow
from runner.lint.preflight import require_clean

_NEW_SETTINGS = b"# yaml-language-server: $schema=schemas/settings.json\n"
_FLOW = re.compile(r"^models:\s*\{", re.MULTILINE)
# The `models:` line, and what is indented or blank under it up to its last entry.
_BLOCK = re.compile(
    r"^models:.*\n(?:\s*#.*\n|\s*\n)*(?P<indent> +)\S.*\n(?:(?:\s*#.*\n|\s*\n)* +[^\s#].*\n)*", re.MULTILINE
)


def missing_aliases(workflows: Iterable[Workflow], gallery: Repo, repo: Repo) -> dict[str, Any]:
    """As the gallery's settings spell them. An alias that the repo has already stays its own."""
    files: list[File] = []
    for workflow in workflows:
        files += [
            workflow,
            *(gallery.load(Eval, workflow.name, path) for path in gallery.case_files(workflow.name, "eval")),
        ]
    known = gallery.settings.models.keys() - {"default"}
    pending = [name for file in files for _, name in file.marked["model"] if name in known]
    if pending:
        require_clean(repo)
    found: dict[str, Any] = {}
    while pending:
        if (name := pending.pop(0)) in known and name not in found and name not in repo.settings.models:
            found[name] = gallery.settings.data["models"][name]
            pending += gallery.settings.models[name].texts("model")
    return found


def settings_with(aliases: dict[str, Any], repo: Repo) -> tuple[Path, bytes]:
    """The settings' path, and the content that it should have."""
    path = repo.settings_paths[0] if repo.settings_paths else repo.root / "cronograph.yaml"
    before = path.read_bytes() if repo.settings_paths else _NEW_SETTINGS
    codec = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(before[:2], "utf-8")
    text = before.decode(codec)
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    edited = mark + _insert(aliases, text.removeprefix(mark).replace("\r\n", "\n"))
    after = edited.replace("\n", "\r\n" if "\r\n" in text else "\n").encode(codec)
    data = repo.settings.data
    if _read(after) != data | {"models": data.get("models", {}) | aliases}:
        hint = f"Add these under `models`, then copy again:\n{_lines(aliases, '  ')}"
        raise Refused(f"The example's model aliases could not be added to {path.name}, so nothing was copied.", hint)
    return path, after


def _insert(aliases: dict[str, Any], text: str) -> str:
    text += "\n" if text and not text.endswith("\n") else ""
    if match := _FLOW.search(text):
        entries = yaml.safe_dump(aliases, default_flow_style=True, sort_keys=False, width=1000).strip()[1:-1] + ", "
    elif match := _BLOCK.search(text):
        entries = _lines(aliases, match["indent"])
    else:
        return f"{text}models:\n{_lines(aliases, '  ')}"
    return text[: match.end()] + entries + text[match.end() :]


def _lines(aliases: dict[str, Any], indent: str) -> str:
    return "".join(f"{indent}{line}\n" for line in yaml.safe_dump(aliases, sort_keys=False).splitlines())


def _read(content: bytes) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "settings.yaml").write_bytes(content)
        document = read_document(path)
    return None if document.faults else document.data
