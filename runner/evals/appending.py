"""Adds cases to an eval file, and leaves every line that it has as it is."""

import json
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml

from runner.core.errors import CronographError
from runner.core.files import write_atomically
from runner.language.document import read_document

_LINE_END = re.compile(r"\r\n?|\n")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # PyYAML leaves `1e3` bare, which is a number in YAML 1.2.
        plain = text[:1].isalpha() and text.isprintable()
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if plain else '"')


_Dumper.add_representer(str, _Dumper.represent_text)


def append_cases(path: Path, cases: Sequence[dict[str, Any]]) -> None:
    """The file must lint, or not be there. The result is read back before it replaces the file."""
    path, data = path.resolve(), path.read_bytes() if path.exists() else b""
    if data:
        encoding, before = json.detect_encoding(data), read_document(path).data
        written = _with_cases(data.decode(encoding), cases).encode(encoding)
    else:
        before, written = {"cases": []}, f"cases:\n{_block(cases, 2)}".encode()
    with tempfile.TemporaryDirectory() as folder:
        (draft := Path(folder, path.name)).write_bytes(written)
        after = read_document(draft)
        if after.faults or after.data != before | {"cases": [*before["cases"], *cases]}:
            why = after.faults[0].message if after.faults else "Its `cases` are not written as a list of their own."
            hint = "Take out old cases, or name fewer stories. Nothing was changed."
            raise CronographError(f"The new cases do not fit in {path.name}. {why}", hint if after.faults else "")
        if data:
            shutil.copymode(path, draft)
        write_atomically(path, written)
        shutil.copymode(draft, path)


def _block(cases: Sequence[dict[str, Any]], column: int) -> str:
    text = yaml.dump(list(cases), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)
    return indent(text, " " * column)


def _with_cases(text: str, cases: Sequence[dict[str, Any]]) -> str:
    line_end = found[0] if (found := _LINE_END.search(text)) else "\n"
    text += "" if text.endswith(("\n", "\r")) else line_end
    root = next(yaml.compose_all(text, yaml.SafeLoader))
    listed = next((value for key, value in root.value if key.value == "cases"), None)
    if listed is None:  # they come through `<<`
        return text
    if listed.flow_style:
        flow = {"default_flow_style": True, "sort_keys": False, "allow_unicode": True, "width": 10**9}
        at, new = listed.value[-1].end_mark.index, ", " + yaml.dump(list(cases), Dumper=_Dumper, **flow).strip()[1:-1]  # type: ignore[call-overload]
    else:
        at = listed.end_mark.index - listed.end_mark.column
        # The comments above the next key are that key's.
        above = re.search(r"(?m)(?:^(?:#.*|\r?)\n)*\Z", text[:at])
        dash = re.search(r"(?m)^ *(?=-\s)", text[listed.start_mark.index - listed.start_mark.column :])
        at, new = above.start() if above else at, _block(cases, len(dash[0]) if dash else 0)
    return text[:at] + new.replace("\n", line_end) + text[at:]
