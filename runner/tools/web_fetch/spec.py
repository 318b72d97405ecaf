from runner.kinds.effects import Effects
from runner.kinds.fields import FLAG, Type, declare, integer, list_of
from runner.kinds.tool import Tool

_HOST = Type({"type": "string", "pattern": r"^(?![^:]*:[0-9]+$)[^\s/]+$", "title": "a host, with no scheme or port"})
_HOSTS = Type(
    {"if": {"type": "array"}, "then": list_of(_HOST).schema, "else": FLAG.schema},
    lambda value: ("*",) if value is True else tuple(value or ()),
)


class WebFetch(Tool):
    """Lets the model read a web page's title, date and main text.

    The model calls the tool by its name, with a `url`. Plain text and JSON are passed on as they are. Scripts are not
    run. A PDF, a feed, a login page and a challenge page are errors. A 404, a 410 and a refused address do not count
    towards the three failures that end an agent.

    The URL must lead to a public address, unless `allow_private` lists its host. `policy.hosts` applies either way.

    A proxy is given the address that was checked, and not the host's name. So this machine must be able to resolve
    public names, and the proxy must accept addresses.

    If the agent also reads private data, set `policy.hosts`. A hostile page can ask the model to put what it knows into
    a URL.
    """

    type = "web_fetch"
    outside = True
    example = "{type: web_fetch, allow_private: [wiki.example.com]}"

    allow_private: tuple[str, ...] = declare(
        _HOSTS, "Globs of the hosts that may have a private or loopback address, or `true` for any.", "url", default=[]
    )
    max_chars: int = declare(
        integer(100, 19_000), "The most characters of text. Longer text is cut, and the model is told.", default=10_000
    )

    def effects(self) -> Effects:
        return Effects(outside_text=True, private_data=bool(self.allow_private), sends=True, held_by_hosts=True)
