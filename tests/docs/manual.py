"""Reads the manual's pages, and applies their examples."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(page.relative_to(ROOT).as_posix() for page in (ROOT / "docs").rglob("*.md"))]
WRITTEN = [page for page in PAGES if not page.startswith("docs/reference/")]


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    line: int

    @property
    def path(self):
        """The file that a first line such as `# schedules/daily.yaml` names."""
        named = re.match(r"# (\S*\.\w+)\n", self.text)
        return named and named[1]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def tokens(text):
    return MarkdownIt().enable("table").parse(text)


def inline(text, kind):
    return [child for token in tokens(text) for child in token.children or () if child.type == kind]


def blocks(text):
    return [Block(token.info, token.content, token.map[0] + 1) for token in tokens(text) if token.type == "fence"]


def table_rows(text):
    """Of every table, without their heads."""
    rows, in_body = [], False
    for token in tokens(text):
        if token.tag == "tbody":
            in_body = token.nesting > 0
        elif in_body and token.type == "tr_open":
            rows.append([])
        elif in_body and token.type == "inline":
            rows[-1].append(token.content)
    return rows


def apply(block, root):
    """Writes the block's file. A diff edits it instead, and each of its parts must fit in exactly one place."""
    file, text = root / block.path, block.text
    if block.language == "diff":
        parts, text = text.partition("\n")[2].split("@@\n"), file.read_text()
        for lines in (part.splitlines(keepends=True) for part in parts):
            old, new = ("\n" + "".join(line[1:] for line in lines if line[0] in f" {sign}") for sign in "-+")
            assert text.count(old) == 1, f"the diff on line {block.line} does not fit {block.path}"
            text = text.replace(old, new)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def commands(block):
    """Each command of a console block, with what the page shows under it."""
    return [entry.partition("\n")[::2] for entry in re.split(r"(?m)^\$ ", block.text)[1:]]
