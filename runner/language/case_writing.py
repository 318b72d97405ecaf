"""Adds cases to a tests or eval file, and leaves every line that it has as it is."""

import json
import re
import shutil
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from runner.content.text import controls_as_spaces
from runner.core.errors import CronographError
from runner.core.files import write_atomically
from runner.language.document import read_document

_WIDTH = 110
_LINE_END = re.compile(r"\r\n?|\n")
_STRING = "tag:yaml.org,2002:str"


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # PyYAML leaves `1e3` bare, which is a number in YAML 1.2.
        if text[:1].isalpha() and text.isprintable():
            return self.represent_scalar(_STRING, text)
        in_lines = "\n" in text.strip() and not text.endswith("\n\n") and re.sub("[\n\xa0]", "", text).isprintable()
        return self.represent_scalar(_STRING, text, "|" if in_lines else "'" if text.isprintable() else '"')

    def represent_collection(self, data: Any) -> yaml.Node:
        """One that is short and flat takes one line."""
        inner = list(data.values() if isinstance(data, dict) else data)
        flat = not any(isinstance(one, dict | list | tuple) or "\n" in str(one) for one in inner)
        on_one_line = flat and len(str(data)) <= _WIDTH - 20
        if isinstance(data, dict):
            return self.represent_mapping("tag:yaml.org,2002:map", data, on_one_line)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, on_one_line)


_Dumper.add_representer(str, _Dumper.represent_text)
for _kind in (dict, list, tuple):
    _Dumper.add_representer(_kind, _Dumper.represent_collection)


def as_yaml(cases: Sequence[dict[str, Any]]) -> str:
    return yaml.dump(list(cases), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_WIDTH)


def append_cases(
    path: Path, cases: Sequence[dict[str, Any]], comments: Sequence[str] = (), *, head: dict[str, str] | None = None
) -> None:
    """The file must lint, or be empty or absent. A new one starts with `head`. It is read back before it is kept."""
    path = path.resolve()
    data = path.read_bytes() if path.exists() else b""
    encoding, before = json.detect_encoding(data), read_document(path).data if data else None
    old = data.decode(encoding)
    if head and not data:
        old, before = yaml.safe_dump(head), head
    cases = json.loads(json.dumps(cases))
    if isinstance(before, list):
        wanted: Any = [*before, *cases]
    else:
        wanted = (before or {}) | {"cases": [*(before or {}).get("cases", ()), *cases]}
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, path.name)
        for text in _with_cases(old, cases, comments):
            draft.write_bytes(written := text.encode(encoding))
            if not (after := read_document(draft)).faults and after.data == wanted:
                break
        else:
            why = after.faults[0].message if after.faults else "Its cases are not written as a plain list."
            hint = "Nothing was changed." + (" Take out old cases to make room." if data and after.faults else "")
            raise CronographError(f"What is new does not fit in {path.name}. {why}", hint)
        try:
            if data:
                shutil.copymode(path, draft)
            write_atomically(path, written)
            shutil.copymode(draft, path)
        except OSError as error:
            raise CronographError(f"{path} cannot be written: {error.strerror}.") from None


def _with_cases(text: str, cases: Sequence[dict[str, Any]], comments: Sequence[str]) -> Iterator[str]:
    """The better way first. The other has no blank line, which a `|+` text above it would take in."""
    line_end = found[0] if (found := _LINE_END.search(text)) else "\n"
    text += "" if text.endswith(("\n", "\r")) or not text else line_end
    remarks = (line for one in comments for line in textwrap.wrap(" ".join(controls_as_spaces(one).split()), _WIDTH))
    block = "".join(f"# {line}\n" for line in remarks) + as_yaml(cases)
    listed = _list_in(text)
    if listed is None:
        yield text + f"cases:\n{textwrap.indent(block, '  ')}".replace("\n", line_end)
    elif not listed.value:
        at = listed.end_mark.index - 1
        yield text[:at] + ", ".join(map(_on_one_line, cases)) + text[at:]
    elif listed.flow_style:
        at = listed.value[-1].end_mark.index
        yield text[:at] + "".join(f", {_on_one_line(case)}" for case in cases) + text[at:]
    else:
        at = listed.end_mark.index - listed.end_mark.column
        if at < len(text):  # the comments above the next key are that key's
            at = min(above.start() for above in re.finditer(r"(?m)(?:^(?:#.*|\r?)\n)*\Z", text[:at]))
        dash = re.search(r"(?m)^ *(?=-\s)", text[listed.start_mark.index - listed.start_mark.column :])
        for gap in ("\n", ""):
            new = gap + textwrap.indent(block, dash[0] if dash else "")
            yield text[:at] + new.replace("\n", line_end) + text[at:]


def _on_one_line(case: dict[str, Any]) -> str:
    """As JSON, with the characters escaped that YAML would refuse or take for the end of a line."""
    text = json.dumps(case, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", text)


def _list_in(text: str) -> Any:
    top = next(yaml.compose_all(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)), None)
    if isinstance(top, yaml.MappingNode):
        return next((value for key, value in top.value if key.value == "cases"), None)
    return top if isinstance(top, yaml.SequenceNode) else None
