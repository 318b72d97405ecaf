import contextlib
import re
from collections.abc import Iterator

from runner.content import articles
from runner.content.text import decode_text, without_controls
from runner.content.values import Value
from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.engine.context import Visit
from runner.kinds.tool import Misuse, Operation, ToolError
from runner.models.prompts import page_for_model
from runner.net import http
from runner.tools.operations import PAGE, parameters, text_parameter
from runner.tools.web_fetch.spec import WebFetch

_DESCRIPTION = "Read the main text of a web page."
_URL = text_parameter("The page's whole address, starting with https:// or http://.") | {"maxLength": 2000}
_ACCEPT = {"accept": "text/html, text/plain;q=0.9, */*;q=0.5"}


@contextlib.contextmanager
def offer(name: str, tool: WebFetch, visit: Visit) -> Iterator[list[Operation]]:
    def call(args: dict[str, Value], deadline: Deadline) -> str:
        url = _address(args["url"])
        try:
            reply = http.request(
                "GET",
                url,
                deadline=deadline,
                allowed_hosts=visit.run.repo.settings.policy.hosts,
                headers=_ACCEPT,
                timeout=tool.timeout,
                max_bytes=articles.MAX_BYTES,
                public_only=True,
                private_hosts=tool.allow_private,
            )
            text = deadline.call(lambda: _text(reply))
        except RunError as error:
            deadline.check()
            ill_chosen = error.kind == "policy" or (isinstance(error, http.HttpError) and error.status in (404, 410))
            raise (Misuse if ill_chosen else ToolError)(f"The page could not be read: {error}.") from error
        return page_for_model([url, reply.url], text, tool.max_chars, PAGE)

    yield [Operation(name, tool.description or _DESCRIPTION, parameters({"url": _URL}), call)]


def _address(written: str) -> str:
    url = re.sub(r"\s", "%20", written.strip().removeprefix("<").removesuffix(">"))
    if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)", url):
        return f"https://{url}"
    if not re.match(r"(?i)https?://[^/]", url):
        raise Misuse("Give a whole address that starts with https:// or http://.")
    return url


def _text(reply: http.Response) -> str:
    if "json" in reply.headers.get("content-type", "").lower():
        return without_controls(decode_text(reply.body, reply.charset))
    article = articles.extract(reply.body, reply.url, reply.charset)
    title = f"Title: {article.title}\n" if article.title else ""
    date = f"Published: {article.published:%Y-%m-%d}\n" if article.published else ""
    return f"{title}{date}\n{article.text}".strip()
