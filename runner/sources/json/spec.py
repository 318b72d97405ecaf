from runner.kinds.fields import WORDS, declare, mapping_of, one_or_more
from runner.kinds.source import WebSource


class Json(WebSource):
    """Reads a list from a JSON API, and makes an item of each element.

    `items` and `fields` are dotted paths, in which a number picks from a list, as in `links.0.href`. If you leave one
    out, these keys are tried in order:

    - `items`: `items`, `data`, `results`, `hits`, `entries`
    - `id`: `id`, `guid`, `uuid`
    - `title`: `title`, `name`, `headline`, `subject`
    - `url`: `html_url`, `web_url`, `url`, `link`, `permalink`
    - `published`: `published`, `published_at`, `publishedAt`, `date`, `created_at`, `createdAt`, `created`, `time`
    - `text`: `text`, `body`, `content`, `description`, `summary`

    A reply that is a list, or that holds only one list, needs no `items`. A date is text, or seconds or milliseconds
    since 1970. A path for `id`, `title`, `url` or `published` that no element has gives a warning.

    An element's other fields stay on the item, so a `rank` can order by `item.points`. Fields called `source`,
    `sources`, `trend` or `result` get a `_` at the end, because other nodes use those names.

    Further pages are read by the `Link: rel=next` header until there are `limit` elements. If a later page fails, the
    earlier ones are kept, with a warning.
    """

    key = "json"
    lists_stories = True
    is_repeatable = True
    example = "{json: https://example.com/api/posts, items: data.posts, fields: {title: headline, url: links.0.href}}"

    json: str = declare(WORDS, "The API's URL, or the path of a JSON file in the repo.", "template", "url", "file")
    items: str | None = declare(WORDS, "The dotted path of the list in the reply.", "template", default=None)
    fields_: dict[str, tuple[str, ...]] = declare(
        mapping_of(one_or_more(WORDS)),
        "The dotted path in each element of `id`, `title`, `url`, `published`, `text` or a field of your own. If "
        "you list several paths, the first that has a value is used.",
        "template",
        default={},
    )
