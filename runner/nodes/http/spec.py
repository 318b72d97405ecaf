import re
from collections.abc import Iterator
from typing import Any

from runner.kinds.effects import Effects
from runner.kinds.fields import ANY, TEXT, WORDS, KeyPath, Role, Type, choice, declare, mapping_of
from runner.kinds.node import Faults, Node
from runner.security.secrets import REFERENCE

TEMPLATE_START = re.compile(r"\{[{%#]")
CONTROL = re.compile("[\0-\x08\n-\x1f\x7f\x85\u2028\u2029]")
_ORIGIN = re.compile(rf"(?:(?i:https?)://|(?={REFERENCE.pattern}))(?:[^/?#]*@)?(?P<host>[^/?#\s]*)(?P<end>[/?]?)")
_HEADER = Type({"type": "string", "pattern": r"^[A-Za-z0-9!#$%&'*+.^_`|~-]+$", "title": "a header's name"})
_SET_BY_THE_CLIENT = ("host", "content-length", "transfer-encoding")


class Http(Node):
    """Sends one HTTP request and gives the reply, as data if it is JSON and otherwise as text.

    A status other than 2xx fails the node. A `GET` follows redirects, and sends its headers to no other host. Any other
    method follows only a 307 or 308 to the same server. `policy.hosts` applies. The error for a 4xx quotes the start of
    the reply, without its secrets.

    Values that templates put in the URL are percent-encoded for you, so do not add `urlencode`. The node fails if a
    part of the path would be empty, `.` or `..`. `${NAME}` works in `url`, `headers` and `json`, and a secret that the
    reply repeats is hidden. Only the file is read for `${NAME}`, never a run's data. A header with a line break in its
    value fails the node.

    Each request has an `Idempotency-Key` header, unless you set your own. The key differs for each run, loop round and
    task, and stays the same through retries and crashes.

    After a 2xx reply, the run never sends that request again, and a retry gets the stored reply. If the retry would
    have written something different, such as a model's new draft, nothing is sent and the run has a warning. Start a
    new run to send the new version. A node that you rename between attempts counts as a new node.

    As a map's worker, the node sends one request for each task. If a retry finds other items or another order, each
    item keeps its own request and only the new ones are sent. If a stored reply is past `retention`, nothing is sent
    and the value is empty, with a warning.

    If a write gets a 2xx status but its reply is lost or too large, the value is empty, with a warning.

    Tests, evals and replays send nothing. A replay gets the old run's reply, and an eval gets an empty value.
    """

    type = "http"
    can_work = True
    gives_any_type = True
    sends_requests = True
    example = "{type: http, url: 'https://example.com/tickets', json: {summary: '{{ value }}'}}"

    url: str = declare(
        WORDS,
        "The address. Templates may be used in its path and query, but not in its scheme, host or port.",
        "template",
        "url",
    )
    method: str | None = declare(
        choice("GET", "POST", "PUT", "PATCH", "DELETE"),
        "By default it is `POST` if there is `json`, and otherwise `GET`.",
        default=None,
    )
    headers: dict[str, str] = declare(
        mapping_of(TEXT, _HEADER),
        "HTTP headers to send. Write a secret as `${NAME}`.",
        "template",
        "credential",
        default={},
    )
    json: Any = declare(
        ANY,
        "The body. Its strings are templates, and one that is exactly one `{{ }}` keeps the type of its result.",
        "template",
        default=None,
    )

    @property
    def verb(self) -> str:
        return self.method or ("GET" if self.json is None else "POST")

    def strings(self, at: KeyPath = ()) -> Iterator[tuple[tuple[Role, ...], KeyPath, str]]:
        """In a body only a `${NAME}` is a credential, since a field called `key` seldom is one."""
        for roles, place, text in super().strings(at):
            is_secret = place[len(at)] == "json" and REFERENCE.search(text)
            yield (*roles, "credential") if is_secret else roles, place, text

    def writes(self) -> Iterator[str]:
        if self.verb != "GET":
            yield f"{self.verb} {self.url.strip()}"

    def captions(self) -> Iterator[str]:
        origin = _ORIGIN.match(self.url.strip())
        yield f"{self.verb} {origin['host'] if origin else ''}".strip()

    def faults(self) -> Faults:
        written, *templated = TEMPLATE_START.split(self.url.strip(), maxsplit=1)
        origin = _ORIGIN.match(written)
        if templated and not (origin and origin["host"] and origin["end"]):
            hint = "Write them out or as ${NAME}, with a / before the first template: https://example.com/{{ value }}."
            yield ("url",), "A template cannot choose the scheme, the host or the port.", hint
        elif not (origin and origin["host"]):
            yield ("url",), "This is not a web address.", "Start it with https:// and a host, or with ${NAME}."
        if self.verb == "GET" and self.json is not None:
            yield ("json",), "A GET has no body.", "Choose another `method`, or put the values in the URL's query."
        for name, value in self.headers.items():
            if name.lower() in _SET_BY_THE_CLIENT:
                yield ("headers", name), f"The header {name!r} follows from the URL and the body.", "Remove it."
            elif not TEMPLATE_START.search(value) and CONTROL.search(value.strip()):
                yield ("headers", name), "A header cannot hold a line break.", "Write it on one line."

    def effects(self) -> Effects:
        return Effects(outside_text=True, sends=True, changes=self.verb != "GET")

    def reads_value(self) -> bool:
        return False
