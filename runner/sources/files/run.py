import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice, takewhile
from pathlib import Path, PurePosixPath

from runner.content.items import Item, digest, make_item
from runner.content.markdown import split_front_matter
from runner.content.text import without_controls
from runner.content.values import shorten
from runner.core.files import is_inside, is_leftover, read_prose
from runner.records.reading import Reading
from runner.sources.context import Context, Unreadable
from runner.sources.files.spec import Files
from runner.sources.places import in_repo, is_private, locate
from runner.sources.text import MAX_TITLE

MAX_FILES = 1_000
"""Limit: A `files` source reads up to {} files of {MAX_FILE_BYTES:size} each. It skips other files, and binary ones,
with a warning.
"""
MAX_FILE_BYTES = 1_000_000

_WILDCARD = re.compile(r"[*?\[]")
_FENCED = re.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(\S.*)|^(\w.*)\n(?:={3,}|-{3,})[ \t]*$", re.MULTILINE)
# Elsewhere, a line that starts with # is a comment.
_PROSE = ("", ".md", ".markdown", ".mdx", ".rst", ".txt")


def read(source: Files, context: Context) -> Reading:
    parts = PurePosixPath(source.files).parts
    fixed = tuple(takewhile(lambda part: not _WILDCARD.search(part), parts))
    if ".." in parts[len(fixed) :]:
        raise Unreadable("the glob has .. after a wildcard")
    start = locate(str(Path(*fixed)), context)
    patterns = (*parts[len(fixed) :], "*") if parts[-1:] == ("**",) else parts[len(fixed) :]
    warnings: list[str] = []
    paths = list(islice(_matches(start, patterns, context, warnings, set()), MAX_FILES + 1))
    if len(paths) > MAX_FILES:
        warnings.append(f"only the first {MAX_FILES:,} files were read")
    folder = in_repo(start if fixed != parts else start.parent, context.surroundings).name
    items = []
    for path in sorted(paths[:MAX_FILES]):
        context.deadline.check()
        name = without_controls(in_repo(path, context.surroundings).as_posix())
        try:
            items.append(_item(path, name, source.name or folder or "files"))
        except Unreadable as error:
            warnings.append(f"skipped {name}: {error.message}")
    if not items:
        if fixed == parts and start.is_dir():
            raise Unreadable("it is a folder: add /*.md or /** to read the files in it")
        raise Unreadable(f"no file could be read ({warnings[0]})" if warnings else "no file matches")
    return Reading(items, warnings=warnings)


def _matches(
    path: Path, parts: tuple[str, ...], context: Context, warnings: list[str], seen: set[tuple[str, int]]
) -> Iterator[Path]:
    """Not `glob`, which would walk out of the repo through a link and into `.git`."""
    context.deadline.check()
    if (visit := (os.path.realpath(path), len(parts))) in seen or not (path.is_dir() if parts else path.is_file()):
        return
    seen.add(visit)
    if not is_inside(path, context.surroundings.root):
        if (warning := f"skipped {without_controls(path.name)}: it links out of the repo") not in warnings:
            warnings.append(warning)
    elif is_private(path, context.surroundings):
        return
    elif not parts:
        yield path
    else:
        pattern, rest = parts[0], parts[1:]
        if pattern == "**":
            yield from _matches(path, rest, context, warnings, seen)
        for child in sorted(path.iterdir()):
            if fnmatchcase(child.name, pattern) and _is_meant(child.name, pattern):
                yield from _matches(child, parts if pattern == "**" else rest, context, warnings, seen)


def _is_meant(name: str, pattern: str) -> bool:
    """A hidden file or an editor's leftover matches only a pattern that looks like one."""
    return (pattern.startswith(".") or not name.startswith(".")) and (is_leftover(pattern) or not is_leftover(name))


def _item(path: Path, name: str, source: str) -> Item:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Unreadable(f"it is larger than {MAX_FILE_BYTES / 1e6:g} MB")
        content = read_prose(path)
    except OSError as error:
        raise Unreadable((error.strerror or "it could not be read").lower()) from None
    if "\0" in content:
        raise Unreadable("it is not text")
    text, title = without_controls(content), ""
    if path.suffix.lower() in _PROSE:
        _, text = split_front_matter(text)
        if heading := _HEADING.search(_FENCED.sub("", text)):
            title = re.sub(r" #+$", "", shorten(heading[1] or heading[2], MAX_TITLE))
    version = digest(content.strip())[:12]
    item = make_item(id=f"{name}@{version}", title=title or without_controls(path.name), source=source, text=text)
    return item | {"path": name}
