"""A grader's checks, which need no model."""

import json
import re
from collections.abc import Iterator
from urllib.parse import unquote

from runner.content.items import canonical_url
from runner.content.markdown import link
from runner.content.values import as_text, shorten
from runner.core.errors import RunError
from runner.engine.context import Run, Visit
from runner.models.prompts import SOURCE
from runner.nodes.fetch.spec import Fetch
from runner.nodes.grader.spec import Checks
from runner.nodes.python.spec import Python
from runner.records.run import ToolCall

_URL = re.compile(r"(?i)(?:https?://|(?<![\w/.@])www\.)[^\s<>\"`\[\]]+|(?<=\]\()//[^\s)]+")
_LONGEST_NOTE = 4000


def failed_checks(checks: Checks, text: str, run: Run) -> list[str]:
    """Each as a note that the writer can act on."""
    faults = []
    if checks.max_words and (words := len(text.split())) > checks.max_words:
        faults.append(f"It has {words} words. Cut it to at most {checks.max_words}.")
    if checks.must_match and not re.search(checks.must_match, text):
        faults.append(f"It must match the regular expression {checks.must_match}")
    if checks.must_not_match and (found := re.search(checks.must_not_match, text)):
        faults.append(f"It must not hold {shorten(found[0], 80)!r}.")
    if checks.grounded_links:
        known = set(map(_comparable, _real_urls(run)))
        if invented := [url for url in dict.fromkeys(urls_in(text)) if _comparable(url) not in known]:
            faults.append(
                f"These links came from no source or tool, so remove or replace them: {' '.join(invented[:10])}"
            )
    return faults


def failed_function(call: str, visit: Visit) -> list[str]:
    result = Python(call=call, timeout=visit.node.timeout).run(visit).value
    if result is True or result is None:
        return []
    if result is False or isinstance(result, str):
        return [shorten(result or "", _LONGEST_NOTE).strip() or f"It did not pass the check {call.rpartition(':')[2]}."]
    message = f"The check {call} returned {shorten(as_text(result), 80)}."
    raise RunError("python", message, "Return True or None to pass, and False or a note to fail.")


def urls_in(text: str) -> Iterator[str]:
    """Without the punctuation and Markdown around them."""
    for url in _URL.findall(text):
        depth = 0
        for place, character in enumerate(url):
            depth += (character == "(") - (character == ")")
            if depth < 0:
                url = url[:place]
                break
        yield url.rstrip(".,;:!?'*_\\。，、）”’")


def _comparable(url: str) -> str:
    as_linked = link("x", url if "://" in url else f"https://{url.lstrip('/')}")[4:-1]
    return unquote(canonical_url(as_linked.replace("&amp;", "&").replace("\\", ""))).rstrip("/")


def _real_urls(run: Run) -> Iterator[str]:
    for step in list(run.steps.values()):
        if step.kind == Fetch.type and step.port == "out":
            for item in step.value:
                for text in filter(None, (value for value in item.values() if isinstance(value, str))):
                    yield from urls_in(text)
                yield item["url"] or ""
    for call in [*run.services.journal.tool_calls(), *run.tool_calls.values()]:
        if not call.failed:
            yield from _given_by(call)


def _given_by(call: ToolCall) -> Iterator[str]:
    """A result may only repeat what the model asked for, unless the tool names that page as its source."""
    for source in re.findall(rf"(?m)^{SOURCE}(\S+)$", call.result):
        yield from (source, *urls_in(source))
    asked = unquote(json.dumps(call.args, ensure_ascii=False)).lower()
    for url in urls_in(call.result.replace("\\n", " ")):
        if re.sub(r"^(https?:)?//(www\.)?|/?(#.*)?$", "", unquote(url).lower()) not in asked:
            yield url
