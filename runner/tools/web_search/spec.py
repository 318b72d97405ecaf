from collections.abc import Mapping
from typing import Any, Self

from runner.kinds.effects import Effects
from runner.kinds.fields import WORDS, Declared, choice, declare, integer, list_of, record
from runner.kinds.tool import Tool

_DEFAULTS = {
    "searxng": {"base_url": "${SEARXNG_URL}"},
    "brave": {"base_url": "https://api.search.brave.com", "api_key": "${BRAVE_API_KEY}"},
    "tavily": {"base_url": "https://api.tavily.com", "api_key": "${TAVILY_API_KEY}"},
    "duckduckgo": {"base_url": "https://html.duckduckgo.com"},
}


class Backend(Declared):
    constraints = {  # noqa: RUF012 - a ClassVar
        "if": {"properties": {"type": {"enum": ["searxng", "duckduckgo"]}}, "required": ["type"]},
        "then": {"propertyNames": {"not": {"const": "api_key"}, "title": "a key of a back end that needs no API key"}},
    }

    type: str = declare(choice(*_DEFAULTS), "The search service.")
    base_url: str = declare(
        WORDS,
        "The service's address. By default it is the service's own, or `${SEARXNG_URL}` for SearXNG.",
        "url",
        default="",
    )
    api_key: str = declare(
        WORDS,
        "The key, as `${NAME}`. By default it is `${BRAVE_API_KEY}` or `${TAVILY_API_KEY}`.",
        "credential",
        default="",
    )

    @classmethod
    def build(cls, data: Mapping[str, Any], **undeclared: Any) -> Self:
        """With the defaults filled in, so that the linter and `plan` see the host and the key."""
        return super().build({**_DEFAULTS[data["type"]], **data}, **undeclared)


class WebSearch(Tool):
    """Lets the model search the web, and gives it titles, URLs and excerpts.

    The model calls the tool by its name, with a `query`. If one service is down or refuses, the next is tried. They
    share the `timeout`.

    With no `backends`, it uses SearXNG if `SEARXNG_URL` is set, Brave if `BRAVE_API_KEY` or `BRAVE_SEARCH_API_KEY` is,
    Tavily if `TAVILY_API_KEY` is, and then DuckDuckGo. List them yourself to have `plan` show their hosts and keys.

    A SearXNG server must list `json` in its `search.formats`. DuckDuckGo needs no key but often blocks programs, so do
    not rely on it alone for a schedule.
    """

    type = "web_search"
    outside = True
    example = "{type: web_search, backends: [brave, duckduckgo]}"

    backends: tuple[Backend, ...] | None = declare(
        list_of(record(Backend, short_for="type"), at_least=1),
        "The search services, in the order that they are tried.",
        default=None,
    )
    max_results: int = declare(integer(1, 20), "The most results of one search.", default=8)

    def effects(self) -> Effects:
        """A query goes only to the search service, where the author of a page cannot read it."""
        return Effects(outside_text=True)
