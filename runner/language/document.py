"""One YAML file: its data, or why it cannot be read, and the position of any key."""

import functools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from runner.core.files import decode
from runner.kinds.fields import KeyPath
from runner.language.yaml_tree import Branch, Fault, Position, TreeBuilder, plain_data, too_deep

MAX_BYTES = 1_000_000
"""Limit: A YAML file may be up to {:size}. A larger one is a `limit` error."""
_USUAL_BYTES = 16_384
_MOST_FAULTS = 50
_RARE_BREAKS = "\x85\u2028\u2029"
_SLOW_TO_PARSE = 10_000  # values: the positions of such a file are kept


@dataclass(frozen=True)
class Document:
    path: Path
    text: str
    data: Any
    faults: tuple[Fault, ...] = ()

    @functools.cached_property
    def _tree(self) -> Branch:
        # Parsed again on demand: few files have findings, and positions are most of a document's memory.
        return TreeBuilder(self.text).document()

    @functools.cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def line(self, number: int) -> str:
        return self._lines[number - 1] if number <= len(self._lines) else ""

    def locate(self, at: KeyPath, *, key: bool = False) -> Position:
        """Where the value at a key path starts, or its key does. A missing key gives its nearest parent."""
        branch = self._tree
        position = branch.position
        for step in at:
            if step == 0 and isinstance(branch.value, str):
                break  # one element is short for a list of it
            if step not in branch.children:
                return _in_editor(self.text, position)
            position, branch = branch.children[step]
        return _in_editor(self.text, branch.position if not key and branch.position[0] == position[0] else position)


def _in_editor(text: str, position: Position) -> Position:
    """The YAML reader also ends a line at three characters that pasted text brings, and editors and git do not."""
    if not any(character in text for character in _RARE_BREAKS):
        return position
    line, column = position
    index = len("\n".join([*re.split(f"[\n{_RARE_BREAKS}]", text)[: line - 1], ""])) + column - 1
    return text.count("\n", 0, index) + 1, index - text.rfind("\n", 0, index)


def _placed(text: str, faults: list[Fault]) -> tuple[Fault, ...]:
    for fault in faults[:_MOST_FAULTS] if text else ():
        fault.position = _in_editor(text, fault.position)
    return tuple(faults[:_MOST_FAULTS])


def read_document(path: Path) -> Document:
    text = ""
    try:
        text = _read(path)
        if (data := plain_data(text)) is not None:
            return Document(path, text, data)
        builder = TreeBuilder(text)
        tree = builder.document()
        document = Document(path, text, tree.value, _placed(text, builder.duplicates))
        if tree.size > _SLOW_TO_PARSE:
            vars(document)["_tree"] = tree
        return document
    except Fault as fault:
        return Document(path, text, None, _placed(text, [fault]))
    except yaml.YAMLError as error:
        return Document(path, text, None, (_explain(error, text),))


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_USUAL_BYTES)  # a read first makes room for all that it asks for
            if len(data) == _USUAL_BYTES:
                data += file.read(MAX_BYTES + 1 - _USUAL_BYTES)
    except OSError as error:
        raise Fault("syntax", (1, 1), f"The file cannot be read: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise Fault("limit", (1, 1), "The file is over 1 MB.", "Move long text into skills or knowledge files.")
    try:
        return decode(data)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Fault("syntax", (line, 1), "The file's encoding is not UTF-8.", "Save it as UTF-8.") from None


_HARD_SPACE = re.compile(r" *(-|(- )?[\w-]+:)?\u00a0")
_NO_BREAK = ("This line has a non-breaking space, which YAML reads as text.", "Use ordinary spaces.")
_FENCE = ("This is a Markdown code fence, not YAML.", "Remove it, and the one at the other end.")
_QUOTE_IT = "Put the whole value in quotes."
_CAUSES = (
    (r"^ *\t|^ *-\t", "YAML does not allow a tab here. Indent with spaces."),
    (r"^(<{7}|={7}|>{7})", "This is a merge conflict marker. Resolve the conflict."),
    (r"[“”‘’]", "YAML does not read curly quotes as quotes. Use straight ones."),
    (r"(:\s+|-\s+|[\[,]\s*)[*@`%]", f"A value cannot start with * @ ` or %. {_QUOTE_IT}"),
    (r"\{\{|\{%|\$\{", f"Unquoted braces start a mapping in YAML. {_QUOTE_IT}"),
    (r'"[^"]*\\[^"]*"', "A backslash is an escape inside double quotes. Use single quotes."),
    (r":\s.*:(\s|$)", f"A colon and a space start a mapping. If they are part of the text: {_QUOTE_IT.lower()}"),
)


def _explain(error: yaml.YAMLError, text: str) -> Fault:
    if isinstance(error, yaml.reader.ReaderError):
        character = error.character if isinstance(error.character, int) else ord(error.character)
        line = text.count("\n", 0, max(0, text.find(chr(max(0, character))))) + 1
        hint = "Save it as UTF-8." if character == 0 else "Remove it."
        return Fault("syntax", (line, 1), f"The file holds the control character U+{character:04X}.", hint)
    assert isinstance(error, yaml.MarkedYAMLError)
    lines = text.rstrip("\n").split("\n")
    mark = error.problem_mark
    # An unclosed quote or bracket, or a key with no colon, is only noticed later than where it starts.
    if error.context_mark and mark and (mark.line >= len(lines) or "simple key" in (error.context or "")):
        mark = error.context_mark
    line, column = _in_editor(text, (mark.line + 1, mark.column + 1)) if mark else (1, 1)
    line = min(line, len(lines))
    if "nesting depth" in (error.problem or ""):  # the scanner looks ahead, and can reach its own limit before ours
        return too_deep((line, column))
    # A fence or a non-breaking space makes its line plain text, and the fault is noticed on a later one.
    for number, written in enumerate(lines[:line], 1):
        if (number >= line - 1 and _HARD_SPACE.match(written)) or written.startswith("```"):
            return Fault("syntax", (number, 1), *(_FENCE if written.startswith("```") else _NO_BREAK))
    hint = next(
        (hint for pattern, hint in _CAUSES if re.search(pattern, lines[line - 1][:500])),
        "Check the indentation, and that every quote and bracket is closed.",
    )
    return Fault("syntax", (line, column), f"This is not valid YAML: {error.problem}.", hint)
