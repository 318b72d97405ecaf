"""Which of the fields and names that a format added are used by its frozen files."""

import collections
import re

from runner.language.document import read_document

_STEP = re.compile(r"\[\]|\(\w+\)|\.[^.(\[]+")
_SAME_IN_TESTS = re.compile(r"\.cases|\.then\[\]|(?<=\*)\[\]")
"""A later run has a case's fields, a file may be only its cases, and one reply stands for a list of them."""


def unused(folder):
    """The lines of its `added.txt`, which holds the lines of the surface that were new then."""
    documents, code = _documents(folder / "repo"), _code(folder)
    alike = collections.defaultdict(list)
    for line in (folder / "added.txt").read_text().splitlines():
        alike[_declaration(line)].append(line)
    return [lines[0] for lines in alike.values() if not any(_is_used(line, documents, code) for line in lines)]


def _declaration(line):
    """A choice such as `on_error: route` is declared once, for all the kinds that have its field."""
    if choice := re.fullmatch(r"file .*\.([^.\[]+)(?:\[\])? may be (.+)", line):
        return choice.groups()
    return _SAME_IN_TESTS.sub("", line) if line.startswith("file tests") else line


def _is_used(line, documents, code):
    if found := re.fullmatch(r"file (\w+)(\S*)(?: may be (.+))?", line):
        kind, path, choice = found.groups()
        values = [value for data in documents[kind] for value in _values_at(data, _STEP.findall(path))]
        return bool(values) if choice is None else choice in map(str, values)
    if found := re.fullmatch(r"python runner\.plugins\.(\w+)", line):
        return len(re.findall(rf"\b{found[1]}\b", code)) > 1  # one is its import
    if found := re.fullmatch(r"python \S+\.(\w+)\((\w+)\)", line):
        argument = r"\w+(?<!text)(?<!thread)" if found[2] == "inputs" else found[2]
        return bool(re.search(rf"(?<!\.graph)\.{found[1]}\([^)]*\b{argument}=", code))
    return re.search(r"\.\w+$", line)[0] in code


def _values_at(value, steps):
    if not steps:
        return [value]
    step, mapping = steps[0], value if isinstance(value, dict) else {}
    if step == "[]":
        inner = value if isinstance(value, list) else []
    elif step.startswith("("):
        inner = [value] if mapping.get("type") == step[1:-1] else []
    else:
        inner = [one for key, one in mapping.items() if step in (".*", f".{key}")]
    return [found for one in inner for found in _values_at(one, steps[1:])]


def _documents(repo):
    documents = collections.defaultdict(list)
    for path in repo.rglob("*.yaml"):
        last = path.stem.split(".")[-1]
        kind = {repo: "settings", repo / "schedules": "schedule"}.get(path.parent)
        documents[kind or (last if last in ("tests", "eval") else "workflow")].append(read_document(path).data)
    return documents


def _code(folder):
    return "\n".join(path.read_text() for path in (*folder.rglob("*.py"), *folder.rglob("entry_points.txt")))
