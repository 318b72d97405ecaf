"""Finds the stories in an answer, whether a brief, a template or a model laid it out, and adds a line to each.

A story is the list item, the paragraph or the section that links to one of the run's items, or opens with its title.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from textwrap import dedent
from typing import TYPE_CHECKING

from runner.content.html import parse, words
from runner.content.items import Item, item_handle
from runner.outbox.story_items import StoryItems

if TYPE_CHECKING:
    from markdown_it.token import Token

_MARKERS = re.compile(r"(?:[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)])(?=\s)))*[ \t]*")
_BYLINE = re.compile(r"[ >]*\*(?![*\s])(?:\\.|[^*\\])+\*")
_AFTER_A_TITLE = re.compile(r":\s|\s[-–—]\s")


@dataclass
class _Line:
    """One line of a paragraph or a heading."""

    number: int
    tokens: list["Token"]
    block: list[int]
    """Its paragraph's first line, and the line after its last."""
    list_item: list[int] | None
    is_heading: bool
    items: list[Item] = field(default_factory=list)

    def spans(self, tag: str) -> Iterator[tuple["Token", str]]:
        for at, token in enumerate(self.tokens):
            if token.tag == tag and token.nesting > 0:
                yield token, words(list(itertools.takewhile(lambda inner: inner.tag != tag, self.tokens[at + 1 :])))

    @property
    def only_names(self) -> bool:
        """Whether it holds a title or links, and says nothing itself."""
        named = [text for _, text in self.spans("a")] or [item["title"] for item in self.items[:1]]
        return bool(named) and sum(map(str.isalnum, words(self.tokens))) <= sum(map(str.isalnum, "".join(named)))


@dataclass
class Story:
    items: list[Item]
    """The first is the one that it is about."""
    start: int
    end: int
    """The line after its last."""
    indent: str = ""
    """That of its list item, if it is one."""
    text: str = ""
    """As Markdown."""
    claim: str = ""
    """What it says beyond its title and its sources, as plain text."""
    ends_in_prose: bool = False


def find_stories(lines: Sequence[str], items: StoryItems) -> list[Story]:
    tokens = parse("\n".join(lines))
    prose = list(_lines(tokens))
    _name_items(prose, items)
    breaks = [token.map[0] for token in tokens if token.map and token.type in ("heading_open", "hr")]
    stories: list[Story] = []
    for line in (line for line in prose if line.items):
        last = stories[-1] if stories else None
        if last and line.number < last.end and _belongs_to(last, line):
            last.items += line.items
            continue
        start, end = _extent(line, last, breaks, len(lines))
        if last:
            start = max(start, last.start + 1)
            last.end = min(last.end, start)
        opening = _MARKERS.match(lines[start])
        indent = re.sub(r"[^>\t]", " ", opening[0]) if opening and line.list_item else ""
        stories.append(Story(list(line.items), start, end, indent))
    by_number = {line.number: line for line in prose}
    for story in stories:
        while not lines[story.end - 1].strip(" >\t"):
            story.end -= 1
        _describe(story, lines, [by_number[at] for at in range(story.start, story.end) if at in by_number])
    return stories


def with_endings(lines: Sequence[str], endings: Sequence[tuple[Story, str]]) -> str:
    """Each is Markdown for one line. It joins a byline, and else becomes one."""
    changed = list(lines)
    for story, ending in endings:
        last = changed[story.end - 1].rstrip()
        if story.ends_in_prose and _BYLINE.fullmatch(last):
            changed[story.end - 1] = f"{last[:-1]} · {ending}*"
        else:
            between = "  \n" if story.ends_in_prose else f"\n{story.indent.rstrip()}\n"
            changed[story.end - 1] = f"{last}{between}{story.indent}*{ending}*"
    return "\n".join(changed)


def _lines(tokens: list["Token"]) -> Iterator[_Line]:
    list_items: list[list[int] | None] = [None]
    for token, inline in itertools.pairwise(tokens):
        if token.type == "list_item_open":
            list_items.append(token.map)
        elif token.type == "list_item_close":
            list_items.pop()
        elif token.type in ("paragraph_open", "heading_open") and token.map:
            parts: list[list[Token]] = [[]]
            for child in inline.children or ():
                if child.tag == "br":
                    parts.append([])
                else:
                    parts[-1].append(child)
            for number, part in enumerate(parts, token.map[0]):
                yield _Line(number, part, token.map, list_items[-1], token.type == "heading_open")


def _name_items(prose: list[_Line], items: StoryItems) -> None:
    """A title counts only for an item that nothing links to, or a section could be taken for a story."""
    for line in prose:
        found = (items.linked(str(token.attrs["href"]), label) for token, label in line.spans("a"))
        line.items = [item for item in found if item]
    linked = {item_handle(item) for line in prose for item in line.items}
    for line in prose:
        text = words(line.tokens)
        titles = [text, *(bold for _, bold in itertools.islice(line.spans("strong"), 1))]
        titles += [text[: mark.start()] for mark in itertools.islice(_AFTER_A_TITLE.finditer(text), 3)]
        if not line.items and (item := next(filter(None, map(items.titled, titles)), None)):
            line.items = [] if item_handle(item) in linked else [item]


def _belongs_to(story: Story, line: _Line) -> bool:
    """A later line of a story may link to its other sources."""
    links = story.items[0].get("links")
    own = [one.get("url") for one in links if isinstance(one, dict)] if isinstance(links, list) else []
    return bool(story.indent) or line.items[0] in story.items or line.items[0]["url"] in own


def _extent(line: _Line, last: Story | None, breaks: list[int], total: int) -> tuple[int, int]:
    """The next story may yet cut it short."""
    if line.list_item:
        return line.list_item[0], line.list_item[1]
    shares_a_paragraph = last is not None and last.start >= line.block[0]
    start = line.number if shares_a_paragraph else line.block[0]
    if line.is_heading or (line.only_names and line.items[0]["title"] in words(line.tokens)):
        return line.number, next((at for at in breaks if at > line.number), total)
    if line.only_names:  # "Read more" closes what came before it
        start = max([0, *(at for at in breaks if at < start), last.end if last else 0])
    return min(start, line.number), line.block[1]


def _describe(story: Story, lines: Sequence[str], own: list[_Line]) -> None:
    first, *rest = lines[story.start : story.end]
    story.text = "\n".join([first[len(story.indent) :], dedent("\n".join(rest))]).strip()
    last = own[-1]
    is_last = last.number == story.end - 1 and not last.is_heading
    story.ends_in_prose = is_last and (not last.list_item or last.list_item[0] <= story.start)
    said = [line for line in own if not (line.only_names or line.is_heading or _BYLINE.fullmatch(lines[line.number]))]
    claim = " ".join(" ".join(words(line.tokens) for line in said).split())
    story.claim = claim.removeprefix(story.items[0]["title"] if own[0] in said else "").lstrip(":-–— ")
