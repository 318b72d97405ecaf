"""The sources that a `fetch` reads. Each is named by its one required key."""

from typing import ClassVar

from runner.kinds.fields import (
    TEXT,
    WORDS,
    Declared,
    Type,
    choice,
    declare,
    keyed_by_first_field,
    mapping_of,
    one_or_more,
    or_template,
    record,
)


class Source(Declared):
    key: ClassVar[str]
    example: ClassVar[str]
    many: ClassVar[bool] = False
    """Whether it stands for any number of sources, each with its own `limit`."""

    name: str = declare(TEXT, "What items and warnings call this source.", "template", default="")


class WebSource(Source):
    headers: dict[str, str] = declare(
        mapping_of(TEXT), "HTTP headers to send. Write a key as `${NAME}`.", "template", "credential", default={}
    )


class Feed(WebSource):
    """RSS, Atom or JSON Feed."""

    key = "feed"
    example = "{name: LWN, feed: https://lwn.net/headlines/rss}"

    feed: str = declare(WORDS, "A URL, or a path in the repo.", "template", "url", "file")


class Opml(WebSource):
    """The feeds that a reader exported. Each is a source of its own, and none is sent the `headers`."""

    key = "opml"
    example = "{opml: https://example.com/feeds.opml}"
    many = True

    opml: str = declare(WORDS, "A URL, or a path in the repo.", "template", "url", "file")


class Page(WebSource):
    """A web page's main text, as one item. It is new again when that text changes."""

    key = "page"
    example = "{name: Status, page: https://status.example.com/}"

    page: str = declare(WORDS, "A URL, or a path in the repo.", "template", "url", "file")


class Link(Source):
    """The page that an item links to. No file names one: `full_text` asks for it."""

    key = "link"

    link: str
    home: str
    """The address of the item's source."""


class Json(WebSource):
    """An API. Its other fields stay on the item, and `Link: rel=next` is followed up to the `limit`."""

    key = "json"
    example = "{json: https://example.com/api/posts, items: data.posts, fields: {title: headline, url: links.0.href}}"

    json: str = declare(WORDS, "A URL, or a path in the repo.", "template", "url", "file")
    items: str | None = declare(
        WORDS, "The dotted path of the list. Default: the reply, or the list in it.", "template", default=None
    )
    fields_: dict[str, tuple[str, ...]] = declare(
        mapping_of(one_or_more(WORDS)),
        "The dotted path in each element of `id`, `title`, `url`, `published`, `text` or a field of your own. "
        "Of several, the first with a value counts.",
        "template",
        default={},
    )
    wanted: int = 1
    """Pages are read until they hold this many items. A run sets it to the fetch's `limit`."""


class Git(Source):
    """The commits of a repository."""

    key = "git"
    example = "{git: .., ref: main}"

    git: str = declare(WORDS, "A URL, or a folder in the repo, whose commits are read.", "template", "url", "folder")
    ref: str = declare(WORDS, "A branch, tag or commit. `HEAD` is the run's own commit.", "template", default="HEAD")


class Files(Source):
    """Text files, one item each."""

    key = "files"
    example = "{files: handbook/*.md}"

    files: str = declare(WORDS, "A glob. `**` crosses folders.", "template", "glob")


_FINISHED = choice("succeeded", "degraded", "empty", "failed", "cancelled", "skipped")


class RunFilter(Declared):
    schedule: str | None = declare(WORDS, "Only this schedule's runs.", "template", default=None)
    workflow: str | None = declare(WORDS, "Only this workflow's runs, by hand too.", "template", default=None)
    status: tuple[str, ...] | None = declare(
        or_template(one_or_more(_FINISHED)), "Only runs that ended so.", "template", default=None
    )


class Runs(Source):
    """Past runs from this ledger, by default the finished scheduled ones. `text` is the answer."""

    key = "runs"
    example = "{runs: {status: failed}}"

    runs: RunFilter = declare(
        Type({**record(RunFilter).schema, "type": ["object", "null"]}, lambda data: RunFilter.build(data or {})),
        "Any of `schedule`, `workflow` and `status`.",
    )


SOURCES: dict[str, type[Source]] = {source.key: source for source in (Feed, Opml, Page, Json, Git, Files, Runs)}
SOURCE = keyed_by_first_field(*SOURCES.values())
