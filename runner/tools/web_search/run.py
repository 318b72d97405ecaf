import contextlib
import functools
import html
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from runner.content.items import canonical_url
from runner.content.text import decode_text, without_controls
from runner.content.values import Value, shorten
from runner.core.deadline import Deadline
from runner.core.environment import variable
from runner.engine.context import Visit
from runner.kinds.tool import Misuse, Operation, ToolError
from runner.models.prompts import SOURCE, as_data
from runner.net import http
from runner.security.secrets import expand
from runner.tools.operations import PAGE, parameters, starting, text_parameter
from runner.tools.web_search.spec import Backend, WebSearch

_DESCRIPTION = "Search the web. Gives each result's title, URL and an excerpt."
_QUERY = text_parameter("A few search words.") | {"maxLength": 400}  # Brave and Tavily refuse more
_USUAL = [
    ("searxng", "base_url", ["SEARXNG_URL"]),
    ("brave", "api_key", ["BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY"]),
    ("tavily", "api_key", ["TAVILY_API_KEY"]),
]
_MAX_BYTES = 2_000_000
_LONGEST_EXCERPT = 400
_WEB_ADDRESS = re.compile(r"(?i)https?://[^\s/<>][^\s<>]{0,1000}")
_NOT_RESULTS = "it sent a challenge page, or something else that is not search results"

Send = Callable[..., http.Response]


@dataclass(frozen=True)
class Hit:
    title: str
    url: str
    excerpt: str
    date: str = ""


@contextlib.contextmanager
def offer(name: str, tool: WebSearch, visit: Visit) -> Iterator[list[Operation]]:
    with starting(name, tool, visit):
        backends = [
            replace(one, base_url=expand(one.base_url).strip().rstrip("/"), api_key=expand(one.api_key))
            for one in tool.backends or _from_environment()
        ]
    request = functools.partial(http.request, allowed_hosts=visit.run.repo.settings.policy.hosts, max_bytes=_MAX_BYTES)

    def call(args: dict[str, Value], deadline: Deadline) -> str:
        if not (query := " ".join(without_controls(args["query"]).split())):
            raise Misuse("The query is empty.")
        failures: list[str] = []
        for place, backend in enumerate(backends):
            # One that hangs leaves time for the others, and the last leaves time to say what happened.
            share = 0.95 * deadline.remaining / (len(backends) - place)
            send = functools.partial(request, deadline=deadline, timeout=share)
            try:
                hits = _SEARCHES[backend.type](send, backend, query, tool.max_results)
            except (http.HttpError, ToolError) as error:
                failures.append(f"{backend.type}: {error}{_hint(backend, error)}.")
            else:
                passed_over = f"\n[Answered by {backend.type}. {' '.join(failures)}]" if failures else ""
                return _listed(hits, tool.max_results) + passed_over
        raise ToolError(f"The search failed. {' '.join(failures)}")

    yield [Operation(name, tool.description or _DESCRIPTION, parameters({"query": _QUERY}), call)]


def _from_environment() -> Iterator[Backend]:
    for service, key, variables in _USUAL:
        if name := next((name for name in variables if variable(name).strip()), None):
            yield Backend.build({"type": service, key: f"${{{name}}}"})
    yield Backend.build({"type": "duckduckgo"})


def _hint(backend: Backend, error: Exception) -> str:
    status = error.status if isinstance(error, http.HttpError) else None
    if status in (429, 432, 433):
        return " (over its limit)"
    if backend.type == "searxng" and status == 403:
        return " (is json among its search.formats?)"
    return " (is the key right?)" if backend.api_key and status in (401, 403, 422) else ""


def _listed(hits: list[Hit], most: int) -> str:
    entries: dict[str, str] = {}
    for hit in hits:
        if _WEB_ADDRESS.fullmatch(hit.url):
            lines = [f"Title: {shorten(hit.title, 200)}", SOURCE + hit.url]
            lines += [f"Published: {hit.date[:10]}"] if re.match(r"\d{4}-\d\d-\d\d", hit.date) else []
            lines += [f"Excerpt: {shorten(hit.excerpt, _LONGEST_EXCERPT)}"] if hit.excerpt.strip() else []
            entries.setdefault(canonical_url(hit.url), without_controls("\n".join(lines)))
    return as_data("\n\n".join(list(entries.values())[:most]), PAGE) if entries else "No results. Try other words."


def _searxng(send: Send, backend: Backend, query: str, _: int) -> list[Hit]:
    url = f"{backend.base_url.removesuffix('/search')}/search?{urlencode({'q': query, 'format': 'json'})}"
    data = _json(send("GET", url))
    hits = _hits(data, "content", "publishedDate")
    if not hits and data.get("unresponsive_engines"):  # it answers 200 even when all of them fail
        raise ToolError("it found nothing, and some of its engines did not answer")
    return hits


def _brave(send: Send, backend: Backend, query: str, most: int) -> list[Hit]:
    url = f"{backend.base_url}/res/v1/web/search?{urlencode({'q': query, 'count': most})}"
    data = _json(send("GET", url, headers={"accept": "application/json", "x-subscription-token": backend.api_key}))
    if data.get("type") == "search" and not data.get("web"):
        return []
    hits = _hits(data.get("web"), "description", "page_age")
    return [replace(hit, title=_unmarked(hit.title), excerpt=_unmarked(hit.excerpt)) for hit in hits]


def _unmarked(text: str) -> str:
    return html.unescape(re.sub("</?strong>", "", text))


def _tavily(send: Send, backend: Backend, query: str, most: int) -> list[Hit]:
    headers = {"authorization": f"Bearer {backend.api_key}", "content-type": "application/json"}
    body = json.dumps({"query": query, "max_results": most}).encode()
    reply = send("POST", f"{backend.base_url}/search", headers=headers, body=body)
    return _hits(_json(reply), "content", "published_date")


def _json(reply: http.Response) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(reply.body), dict):
            return data
    raise ToolError(_NOT_RESULTS)


def _hits(data: Any, excerpt: str, date: str) -> list[Hit]:
    if not isinstance(data, dict) or not isinstance(data.get("results"), list):
        raise ToolError(_NOT_RESULTS)
    results = [result for result in data["results"] if isinstance(result, dict)]
    return [Hit(*(str(result.get(key) or "") for key in ("title", "url", excerpt, date))) for result in results]


def _duckduckgo(send: Send, backend: Backend, query: str, _: int) -> list[Hit]:
    """It has no API. Only a page that says so counts as having no results, so a new layout is an error."""
    import lxml.html  # type: ignore[import-untyped]

    form = {"content-type": "application/x-www-form-urlencoded"}
    reply = send("POST", f"{backend.base_url}/html/", headers=form, body=urlencode({"q": query}).encode())
    markup = without_controls(decode_text(reply.body, reply.charset))
    page = lxml.html.document_fromstring(f"<html>{markup}")
    if page.find_class("no-results") or page.find_class("result--no-result"):
        return []
    hits = [
        Hit(
            link.text_content(),
            _unwrapped(link.get("href", "")),
            " ".join(excerpt.text_content() for excerpt in result.find_class("result__snippet")),
        )
        for result in page.find_class("result")
        if "result--ad" not in result.classes
        for link in result.find_class("result__a")
    ]
    if not hits:
        raise ToolError(_NOT_RESULTS)
    return hits


def _unwrapped(href: str) -> str:
    """A result may link to DuckDuckGo's own redirect."""
    try:
        return parse_qs(urlsplit(href).query).get("uddg", [href])[0]
    except ValueError:
        return ""


_SEARCHES = {"searxng": _searxng, "brave": _brave, "tavily": _tavily, "duckduckgo": _duckduckgo}
