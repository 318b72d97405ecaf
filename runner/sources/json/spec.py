from runner.kinds.fields import WORDS, declare, mapping_of, one_or_more
from runner.kinds.source import WebSource


class Json(WebSource):
    """An API. Its other fields stay on the item, and `Link: rel=next` is followed up to the `limit`."""

    key = "json"
    lists_stories = True
    is_repeatable = True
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
