"""Each figure in the table of docs/limits.md is a constant in the code."""

import re
from pkgutil import resolve_name

import pytest

from tests.docs.manual import read, table_rows

UNITS = {"MB": 1_000_000, "minutes": 60, "days": 86_400}
TABLE = table_rows(read("docs/limits.md").partition("## Known limits")[0])
STATED = {what: limit for _, what, limit, _ in TABLE}
# The constants in the order of the row's figures. A bare name is in the module before it.
CONSTANTS = {
    "A YAML file": "spec.document:MAX_BYTES spec.yaml_tree:MAX_DEPTH MAX_VALUES",
    "A workflow": "spec.workflow:MAX_NODES lint.rules.limit:_MAX_EDGES",
    "The copies that its `overrides` make": "lint.copies:MAX_COPIED_NODES",
    "Errors of one rule in one file": "lint.applying:MOST_PER_RULE",
    "The comment": "plan.formats.markdown:MAX_BYTES",
    "A diagram in Mermaid": "render.mermaid:MAX_EDGES MAX_CHARACTERS",
    "A file's diff": "plan.code:MAX_BYTES plan.diffs:MAX_LINES",
    "Nodes at once": "engine.execution:_PARALLEL_NODES",
    "A model call": "engine.models.gateway:_CALL_SECONDS _LOCAL_CALL_SECONDS",
    "The embedded model's context": "engine.embedded.server:_MAX_CONTEXT_TOKENS",
    "An agent's `history`": "engine.nodes.agent:_TURNS_KEPT",
    "A `python` node": "engine.nodes.python:_SECONDS",
    "What a Python function returns": "engine.repo_python:MAX_RESULT_BYTES engine.repo_python.child:_DEEPEST",
    "The copy of its files that a run by hand keeps if it can wait": "runs.snapshot:MAX_BYTES",
    "A fetch": "engine.nodes.fetch:_DEFAULT_SECONDS",
    "A request": "base.http:TIMEOUT_SECONDS _CONNECT_SECONDS MAX_REDIRECTS MAX_BYTES",
    "Requests at once": "base.hosts:MAX_PER_HOST MAX_IN_ALL",
    "The wait for a request's one retry": "sources.places:_LONGEST_WAIT_SECONDS",
    "An item's title": "sources.text:MAX_TITLE",
    "The text of a feed item, a `json` item or a commit": "sources.text:MAX_TEXT",
    "A web page, for `web_fetch` too": "base.articles:MAX_BYTES MAX_ELEMENTS",
    "The text of a `page` or an article": "sources.page:MAX_TEXT",
    "`full_text`": "engine.nodes.fetch:MAX_ARTICLES",
    "`opml`": "sources.opml:MAX_FEEDS",
    "`json`": "sources.api:MAX_PAGES base.http:MAX_BYTES",
    "A `json` item's fields": "sources.api_records:_MAX_DEPTH",
    "`git`": "sources.git:MAX_COMMITS sources.git_remote:TIMEOUT_SECONDS",
    "`runs`": "sources.runs:MAX_RUNS",
    "`files`": "sources.files:MAX_FILES MAX_FILE_BYTES",
    "Replies kept for conditional requests": "sources.cache:MAX_REPLIES MAX_BYTES",
    "Starting one": "engine.tools:_SHORTEST_START_SECONDS",
    "A result": "engine.tools:LONGEST_RESULT",
    "A `knowledge` folder": "engine.tools.documents:MAX_FILES MAX_CHARACTERS",
    "A `knowledge` file": "engine.tools.documents:MAX_FILE_BYTES engine.tools:PAGE",
    "A `.sql` script": "engine.tools.sql.sqlite:MAX_SCRIPT_BYTES",
    "A value in a query's result": "engine.tools.sql.rows:MAX_VALUE_BYTES MAX_CHARACTERS",
    "Text in a query's cell": "engine.tools.sql:_LONGEST_CELL",
    "A commit's tests": "daemon.gate:TEST_SECONDS",
    "A commit's files, on PostgreSQL": "runs.snapshot:_WHOLE_BYTES MAX_BYTES",
    "Slots in line, with `overlap: queue`": "runs.admission:MOST_QUEUED",
    "A schedule's alerts of one kind": "runs.alerts:MOST_PER_HOUR",
    "A request, or a part of a message": "delivery.letter:SEND_SECONDS",
    "A `notify` title": "delivery.notify:_LONGEST_TITLE",
    "A `notify` message": "delivery.notify:_LONGEST_TEXT delivery.notify.split:MAX_PARTS",
    "A part on Slack": "delivery.notify.services:_SLACK_SECTION",
    "A part on Discord": "delivery.notify.services:_DISCORD_CONTENT",
    "A part on Telegram": "delivery.notify.services:_TELEGRAM_TEXT _TELEGRAM_ENTITIES",
    "A part on ntfy": "delivery.notify.services:_NTFY_BYTES",
    "A request's body": "web.gate:MOST_BYTES _BODY_SECONDS",
    "Wrong tokens in a minute": "web.attempts:MOST_PER_ADDRESS MOST_IN_ALL",
    "A note": "web.actions:LONGEST_NOTE",
    "Connections": "web.server:MOST_CONNECTIONS",
    "A sign-in": "web.access:SESSION_SECONDS",
    "An Atom feed": "web.feed:_ENTRIES",
}


def figures(limit):
    """In bytes and seconds."""
    found = re.findall(r"(\d+(?:,\d{3})*) ?(\w*)", limit)
    return [int(number.replace(",", "")) * UNITS.get(unit, 1) for number, unit in found]


def values(names):
    module = None
    for name in names.split():
        named, _, constant = name.rpartition(":")
        module = named or module
        yield resolve_name(f"runner.{module}:{constant}")


def test_every_row_is_tied_to_the_code():
    assert [what for _, what, _, _ in TABLE] == list(CONSTANTS)


@pytest.mark.parametrize("what", CONSTANTS)
def test_a_row_gives_the_codes_figures(what):
    assert figures(STATED[what]) == list(values(CONSTANTS[what]))
