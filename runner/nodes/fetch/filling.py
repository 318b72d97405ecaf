"""Fills in a fetch's templates and secrets, and gives each source a label that is safe to show."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from runner.core.errors import RunError
from runner.kinds.registry import Kinds, Registry
from runner.kinds.source import SOURCE, Source, WebSource
from runner.language.templates import render, render_with_secrets
from runner.language.validation import check_declared
from runner.nodes.fetch.spec import Fetch
from runner.records.reading import Reading
from runner.security.secrets import REFERENCE
from runner.sources.calendar.spec import Calendar
from runner.sources.feed.spec import Feed
from runner.sources.sql.spec import Sql


@dataclass(frozen=True)
class Entry:
    label: str
    """Safe to show: it holds no secret."""
    source: Source | None
    error: str = ""
    address: str = ""
    """As it was written, so that it is the same tomorrow whatever its templates and secrets give."""
    listed_in: "Entry | None" = None
    """The OPML file that named it."""
    name: str | None = None
    filled_address: str | None = None
    """With its templates filled in, and its secrets not."""


@dataclass(frozen=True)
class FetchPlan:
    sources: list[Entry]
    new_only: bool
    since: str | None
    limit: int
    include: Sequence[str]
    exclude: Sequence[str]
    full_text: bool


def fill_in(written: Mapping[str, Any], variables: Mapping[str, Any], registry: Registry) -> FetchPlan:
    """From the node as its file spells it."""
    templated = [key for key, field in Fetch.fields().items() if "template" in field.roles]
    data = {key: render(value, variables) for key, value in written.items() if key in templated and key != "sources"}
    # What the file spells may hold `${NAME}`. What an input supplies is data, and is never read for references.
    spelled = written["sources"] if isinstance(written["sources"], list) else None
    data["sources"] = (
        [_rendered(one, variables) for one in spelled] if spelled else render(written["sources"], variables)
    )
    pairs = [
        (one, _own_fields(spelled[place], entry) if spelled else {})
        for place, entry in enumerate(data["sources"] if isinstance(data["sources"], list) else [])
        for one in _spread(entry, registry.kinds("sources"))
    ]
    if isinstance(data["sources"], list):
        data["sources"] = [one for one, _ in pairs]
    if problems := check_declared(Fetch, data, registry):
        message = f"With its templates filled in, this fetch is wrong. {problems[0].message}"
        raise RunError("input", message, problems[0].hint)
    node: Any = Fetch.build(data)
    never_text = (node.sources, node.new_only, node.limit, node.include, node.exclude, node.full_text)
    if any(isinstance(value, str) for value in never_text) or "{" in (node.since or ""):
        raise RunError("input", "An input gave this fetch a template, and a run's data is never rendered.")
    entries = [_named(_entry(one, as_spelled, variables, node.limit), one) for one, as_spelled in pairs]
    return FetchPlan(entries, node.new_only, node.since, node.limit, node.include, node.exclude, node.full_text)


def _rendered(source: Any, variables: Mapping[str, Any]) -> Any:
    """A query is never a template, so no input can become SQL."""
    if not isinstance(source, dict) or Sql.key not in source:
        return render(source, variables)
    return {key: value if key in (Sql.key, "query") else render(value, variables) for key, value in source.items()}


def _spread(entry: Any, kinds: Kinds) -> list[Any]:
    """`feed: "{{ inputs.feeds }}"` with a list is one source for each element."""
    key = next((key for key in kinds if isinstance(entry, dict) and isinstance(entry.get(key), list)), None)
    return [{**entry, key: address} for address in entry[key]] if key else [entry]


def _own_fields(written: Any, entry: Any) -> dict[str, Any]:
    """What the file spells of a source, less an address that became a list."""
    if not isinstance(written, dict):
        return {}
    return {key: value for key, value in written.items() if not isinstance(entry[key], list)}


def _entry(data: dict[str, Any], spelled: dict[str, Any], variables: Mapping[str, Any], limit: int) -> Entry:
    source = SOURCE.convert(data)
    if isinstance(source, Sql) and "query" not in spelled:
        return Entry(source.name or "a sql source", None, "it came from an input: write a query in the workflow")
    label = source.name or _label(source.key, data[source.key])
    address = spelled.get(source.key, data[source.key]) if isinstance(source, WebSource) else ""
    if REFERENCE.match(str(data[source.key])) and not REFERENCE.search(str(spelled.get(source.key, ""))):
        return Entry(label, None, "it came from an input, where no secret is filled in: write it in the workflow")
    filled = dict(data)
    try:
        for key, written in spelled.items():
            if {"url", "credential"} & set(source.fields()[key].roles):
                filled[key] = _with_secrets(written, data[key], variables)
    except RunError as error:
        return Entry(label, None, error.message.rstrip("."), address)
    source = SOURCE.convert(filled)
    return Entry(label, replace(source, wanted=limit), address=address)


def _named(entry: Entry, data: dict[str, Any]) -> Entry:
    source = SOURCE.convert(data)
    address = getattr(source, source.key)
    return replace(entry, name=source.name, filled_address=address if isinstance(address, str) else None)


def _with_secrets(written: Any, rendered: Any, variables: Mapping[str, Any]) -> Any:
    if isinstance(written, dict):
        return {key: _with_secrets(inner, rendered[key], variables) for key, inner in written.items()}
    return render_with_secrets(written, variables) if REFERENCE.search(written) else rendered


def _label(key: str, address: object) -> str:
    if not isinstance(address, str):
        return key
    try:
        url = urlsplit(address)
    except ValueError:
        return f"a {key} source"
    path = "" if key == Calendar.key else url.path.rstrip("/")  # which is all that keeps a calendar private
    return url.netloc.rpartition("@")[2] + path if url.netloc else address


def each_source(entries: Sequence[Entry], readings: Sequence[Reading]) -> Iterator[tuple[Entry, Reading]]:
    """Given a reading for each entry that has a source. An OPML file is followed by its feeds."""
    yield from ((entry, Reading(error=entry.error)) for entry in entries if not entry.source)
    for entry, reading in zip([entry for entry in entries if entry.source], readings, strict=True):
        yield entry, reading
        for number, (name, address, part) in enumerate(reading.feeds, 1):
            # Nothing hides a key in such a feed's URL, so its host is all that is shown.
            host = _label(Feed.key, address).partition("/")[0]
            label = name or (f"feed {number} ({host})" if "//" in address else address)
            feed = Feed(name=name, feed=address)
            yield Entry(f"{label} in {entry.label}", feed, address=address, listed_in=entry), part
