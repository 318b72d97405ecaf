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
    base_url: str = declare(WORDS, "Default: the service's own address, or `${SEARXNG_URL}`.", "url", default="")
    api_key: str = declare(WORDS, "Default: `${BRAVE_API_KEY}` or `${TAVILY_API_KEY}`.", "credential", default="")

    @classmethod
    def build(cls, data: Mapping[str, Any], **undeclared: Any) -> Self:
        """With the defaults filled in, so that the linter and `plan` see the host and the key."""
        return super().build({**_DEFAULTS[data["type"]], **data}, **undeclared)


class WebSearch(Tool):
    """Searches the web. The model calls `NAME` with a `query`, and gets titles, URLs and excerpts."""

    type = "web_search"
    outside = True
    example = "{type: web_search, backends: [brave, duckduckgo]}"

    backends: tuple[Backend, ...] | None = declare(
        list_of(record(Backend, short_for="type"), at_least=1),
        "Tried in order until one answers. Default: those whose variables are set, then `duckduckgo`.",
        default=None,
    )
    max_results: int = declare(integer(1, 20), "The most results of one search.", default=8)

    def effects(self) -> Effects:
        """A query goes only to the search service, where the author of a page cannot read it."""
        return Effects(outside_text=True)
