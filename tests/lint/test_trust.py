import pytest

from runner.language.repo import Repo
from runner.lint.linter import Linter
from tests.lint.samples import lines, wired, write

TOOLS = {
    "db": {"type": "sql", "database": "${DB}"},
    "web": {"type": "web_fetch"},
    "search": {"type": "web_search"},
    "server": {"type": "mcp", "url": "https://example.com/mcp"},
}
POST = {"url": "https://example.com/tickets", "json": {"text": "{{ value }}"}}
ASK = "approval.rejected -> output2; approval.approved"
LOOP = "grader.revise -> agent.feedback; grader.pass"


def armed(edges, *tools, prompt=None, **fields):
    agent = {"tools": tools} | ({"prompt": prompt} if prompt else {})
    return wired(edges, {"tools": {name: TOOLS[name] for name in tools}}, agent=agent, **fields)


def risks(project, workflow, **others):
    write(project, {"w": workflow, **others})
    found = Linter(Repo(project.root)).check_all()
    assert {(one.rule, one.severity) for one in found} <= {("trust", "warning")}, found
    return [one.message for one in found]


def leak(path, ability, agent="agent"):
    return [f"Outside text reaches {agent!r} with no approval ({path}), and it can read private data {ability}."]


BOTH = "with 'db' and send data out with 'web'"
ROWS = {"sources": [{"sql": "${DB}", "query": "select 1"}]}


@pytest.mark.parametrize(
    ("workflow", "expected"),
    [
        (armed("fetch -> agent2 -> agent -> output", "db", "web"), leak("fetch -> agent2 -> agent", BOTH)),
        (armed("input -> http -> agent -> output", "db", "web", http={"url": "https://example.com/"}),
            leak("http -> agent", BOTH)),
        (armed("input -> agent -> output", "db", "web"), leak("its tool 'web' -> agent", BOTH)),
        (armed("fetch -> agent -> http -> output", "db", http=POST),
            leak("fetch -> agent", "with 'db' and send data out by agent -> http")),
        (armed("fetch -> join; fetch2 -> join -> agent -> output", "web", fetch2=ROWS),
            leak("fetch -> join -> agent", "from 'fetch2' and send data out with 'web'")),
        (armed("fetch -> agent -> output", "db", "server"),
            leak("fetch -> agent", "with 'db' and send data out with 'server'")),
        (armed(f"fetch -> approval; {ASK} -> agent -> output", "db", "web"), []),
        (armed(f"fetch -> agent -> approval; {ASK} -> http -> output", "db", http=POST), []),
        (armed("fetch -> agent -> output", "db", "search"), []),
        (armed("fetch -> agent -> output", "web"), []),
        (armed("fetch -> agent -> output", "server"), []),
        (armed("input -> agent -> http -> output", "db", http=POST), []),
        (armed("fetch -> agent -> output", "db", "server", prompt="Count the orders."), []),
        (armed("fetch -> agent2 -> agent -> output", "db", "web", prompt="{{ nodes.fetch }}"),
            leak("fetch -> agent", BOTH)),
    ],
)  # fmt: skip
def test_outside_text_with_private_data_and_a_way_out(project, workflow, expected):
    assert risks(project, workflow) == expected


def test_a_webhook_makes_its_inputs_outside_text(project):
    assert risks(project, armed("input -> agent -> http -> output", "db", http=POST)) == []
    hook = lines(
        workflow="w", on={"webhook": {"secret": "${KEY}"}}, max_runs={"day": 1}, inputs={"text": "{{ event }}"}
    )
    project.write("schedules/hook.yaml", hook)
    (finding,) = project.cli("lint --json", str(project.root / "schedules/hook.yaml"))
    assert "(the webhook of 'hook' -> inputs.text -> input -> agent)" in finding["message"]


def test_a_path_crosses_mounts_and_is_told_once(project):
    inner = armed("input -> agent -> output", "db", "server")
    path, ability = "fetch -> workflow/input -> workflow/agent", "with 'db' and send data out with 'server'"
    assert risks(project, wired("fetch -> workflow -> output"), child=inner) == leak(path, ability, "workflow/agent")
    outer = armed("input -> workflow -> agent -> output", "db", "server")
    path = "workflow/fetch -> workflow/output -> workflow -> agent"
    assert risks(project, outer, child=wired("fetch -> output")) == leak(path, ability)
    own = armed("fetch -> agent -> output", "db", "web")
    assert risks(project, wired("input -> workflow -> output"), child=own) == leak("fetch -> agent", BOTH)


SPLIT = "input -> agent -> switch; switch.hit -> guard; guard.allowed -> join; join -> output; switch.else"


@pytest.mark.parametrize(
    ("workflow", "path"),
    [
        (wired(f"{SPLIT} -> join"), "switch -> join -> output"),
        (wired(f"{SPLIT} -> join", output={"deliver": False}), None),
        (wired(f"{SPLIT} -> guard2; guard2.allowed -> join"), None),
        (wired("input -> agent -> guard; guard.allowed -> output", output={"text": "{{ value }} {{ nodes.agent }}"}),
            "agent -> output"),
        (wired("input -> guard; guard.blocked -> join; guard.allowed -> agent -> guard2; guard2.allowed -> join; "
            "join -> output"), None),
        (wired("fetch -> guard; guard.allowed -> join; fetch.empty -> join -> output"), None),
        (wired(f"input -> agent -> guard; guard.allowed -> grader; {LOOP} -> output"), None),
    ],
)  # fmt: skip
def test_a_route_round_a_guard(project, workflow, path):
    told = (
        f"The output 'output' is delivered, and {path} goes round the guard 'guard', which another route to it passes."
    )
    assert risks(project, workflow) == ([told] if path else [])


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        (f"input -> http -> approval; {ASK} -> output", "before 'approval' is asked (http -> approval)"),
        (f"input -> approval; {ASK} -> http -> output", None),
        (
            f"input -> agent -> http -> grader; {LOOP} -> output",
            "on every lap of the loop around 'agent' (agent -> http)",
        ),
        (f"input -> agent -> grader; {LOOP} -> http -> output", None),
        (f"input -> agent -> approval; {ASK} -> http -> grader; {LOOP} -> output", None),
    ],
)
def test_a_side_effect_that_is_early_or_repeated(project, edges, expected):
    assert risks(project, wired(edges, http=POST)) == ([f"'http' has its side effect {expected}."] if expected else [])
    assert risks(project, wired(edges, http={"url": "https://example.com/"})) == []


def test_a_side_effect_in_a_mount_in_a_loop(project):
    parent = wired(f"input -> agent -> workflow -> grader; {LOOP} -> output")
    (told,) = risks(project, parent, child=wired("input -> http -> output", http=POST))
    assert told.endswith("(agent -> workflow/input -> workflow/http).")


def test_a_comment_silences_it_until_the_policy_makes_it_an_error(project):
    project.workflow(armed("input -> agent -> output", "db", "web"))
    project.cli("lint --strict", code=1)
    project.edit("workflows/w.yaml", '"web"]}', '"web"]} # cronograph: ignore[trust]')
    project.cli("lint --strict")
    project.write("cronograph.yaml", {"policy": {"trust": "error"}})
    project.cli("lint", code=1)
    project.cli("run w", code=1)
    assert "[trust]" in project.said()
    project.write("cronograph.yaml", {"policy": {"trust": "error", "hosts": ["*.example.com"]}})
    project.cli("lint --strict")
