import json
import os
import re
import subprocess

import pytest

from runner.core.times import now
from runner.ledger import pruning, tables
from runner.ledger.state import State
from tests.support.batched_run import after_a_batched_run
from tests.support.daemon_api import READ_TOKEN, serve_api
from tests.support.flows import flow, node
from tests.support.models import Answer
from tests.support.news import feed, story
from tests.support.plugins import install  # noqa: F401 - a fixture
from tests.support.project import COMMAND
from tests.support.rig import rig  # noqa: F401 - a fixture
from tests.support.web import refusing_url, serve

# With the server's usage, a call costs $0.002.
SETTINGS = {"models": {"default": {"model": "openai:mine", "price": {"input": 1, "output": 2}}}}
FILLER = "and the people of the town said that they were glad to hear of it after so many long weeks of waiting there"
BRIDGE, TRAM, MOSS = "The bridge is open again", "The tram is running late", "The moss was found uphill"


def told(title):
    return story(title, text=f"{title}, {FILLER}.")


def answer(prompt):
    if "You summarise" in prompt:
        return (
            "It cost 77 million."
            if "Invent" in prompt and TRAM in prompt
            else re.search("The [a-z ]+", prompt.partition("<data>")[2])[0] + "."
        )
    return Answer("Kind words." if "kind" in prompt else "Few words.", usage=(1000, 500))


@pytest.fixture
def site():
    with serve({"/a": feed("a", told(BRIDGE), told(TRAM)), "/b": feed("b", told(MOSS)), "/hook": "ok"}) as site:
        yield site


@pytest.fixture
def repo(project, model, site):
    """The schedule `s` posts a brief of three summaries and an agent's words. `start` commits it and runs it."""
    model.answer = answer

    def write(sources="ab", **nodes):
        listed = [{"name": name.upper(), "feed": f"{site.url}/{name}"} for name in sources]
        usual = {
            "news": node("fetch", new_only=True, sources=listed),
            "best": node("rank"),
            "short": node("summarise"),
            "intro": node("agent", instructions="Be brief.", max_tokens=500),
            "page": node("brief", sections={"intro": "Today", "short": "Stories"}),
        }
        edges = "news -> best -> short -> page -> out, best -> intro -> page"
        project.workflow(flow(edges, **usual | nodes))

    def start(runs=1, code=0):
        project.commit()
        records = [project.cli("schedules trigger s --json", code=code) for _ in range(runs)]
        model.prompts.clear()
        return records[-1]

    project.write("cronograph.yaml", SETTINGS)
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1h", "deliver": [{"webhook": f"{site.url}/hook"}]})
    write()
    project.digest, project.start_with = write, start
    project.reword = lambda: project.edit("workflows/w.yaml", "Be brief.", "Be kind.")
    project.replay = lambda *more, n=1: project.cli(f"plan --base HEAD --replay {n} --json", *more)["replay"]
    project.comment = lambda *more: project.cli("plan --base HEAD --replay 1 --format markdown", *more)
    project.one = lambda *more: project.replay(*more)["schedules"]["s"]["runs"][0]
    return project


def whole_ledger(project):
    with State(project.root).database.read() as connection:
        return [connection.execute(table.select()).all() for table in tables.metadata.sorted_tables]


def titles(stories):
    return [one["title"] for one in stories]


def test_only_the_changed_call_is_paid_for_and_nothing_is_left_behind(repo, model, site, either_database):
    old = repo.start_with()
    repo.reword()
    site.routes["/a"], requests, stored = feed("a", "Later news"), list(site.paths), whole_ledger(repo)
    proof = repo.replay()
    [run] = proof["schedules"]["s"]["runs"]
    usual = {"status": "answered", "error": None, "passed": 3, "quoted": 0, "calls": 4, "cost_usd": old["cost_usd"]}
    assert run["base"] == usual | {"brief": old["answer"], "reused_calls": 4, "paid_usd": 0}
    new = old["answer"].replace("Few words.", "Kind words.")
    assert run["head"] == usual | {"brief": new, "reused_calls": 3, "paid_usd": 0.002}
    assert (run["run"], run["changed"], run["gained"], run["lost"], run["notes"]) == (old["id"], True, [], [], [])
    assert (proof["paid_usd"], proof["reused_calls"], len(model.prompts)) == (0.002, 7, 1)
    assert (site.paths, whole_ledger(repo)) == (requests, stored)


def test_with_no_kept_replies_the_head_reuses_the_bases(repo, model):
    repo.write("cronograph.yaml", SETTINGS | {"keep_messages": False})
    repo.start_with()
    repo.reword()
    run = repo.one()
    assert (run["base"]["reused_calls"], run["head"]["reused_calls"], len(model.prompts)) == (0, 3, 5)


@pytest.mark.parametrize("change", [{"temperature": 0.1}, {"max_tokens": 600}, {"model": "openai:gpt-4o-mini"}])
def test_another_setting_is_another_call(repo, model, change):
    repo.start_with()
    repo.digest(intro=node("agent", **{"instructions": "Be brief.", "max_tokens": 500, **change}))
    assert (repo.one()["changed"], len(model.prompts)) == (False, 1)


def test_stories_and_checks_are_compared_in_every_format(repo):
    repo.start_with()
    repo.digest(best=node("rank", where="'moss' not in item.title"), short=node("summarise", instructions="Invent."))
    run = repo.one()
    assert (titles(run["lost"]), run["gained"], run["head"]["passed"], run["head"]["quoted"]) == ([MOSS], [], 1, 1)
    assert run["notes"][0].startswith(f"Head: Quoted {TRAM}: Its summary failed the check twice.")
    comment, text = repo.comment(), repo.cli("plan --base HEAD --replay 1")
    assert "| the brief differs | 0 gained, 1 lost | 3 → 1 | 0 → 1 |" in comment
    assert "Stories: 0 gained, 1 lost. Checks passed: 3 → 1. Quoted: 0 → 1." in text
    assert all(f"- Lost: {MOSS} (B)" in one for one in (comment, text))


def test_a_mounted_change_and_a_schedules_inputs_are_replayed(repo):
    inputs = {"inputs": {"top": {"default": 3}}}
    (repo.root / "workflows/w.yaml").rename(repo.root / "workflows/child.yaml")
    repo.edit("workflows/child.yaml", "type: rank", "type: rank\n    top: '{{ inputs.top }}'")
    repo.edit("workflows/child.yaml", "nodes:", "inputs: {top: {default: 3}}\nnodes:")
    mount = node("workflow", uses="child", **{"with": {"top": "{{ inputs.top }}"}})
    repo.workflow(flow("q -> m -> out", inputs, m=mount))
    repo.edit("schedules/s.yaml", "every:", "inputs: {top: 2}\nevery:")
    repo.start_with()
    repo.edit("workflows/child.yaml", "Be brief.", "Be kind.")
    assert "Kind words." in repo.one()["head"]["brief"]
    repo.edit("schedules/s.yaml", "top: 2", "top: 3")
    assert len(repo.one()["gained"]) == 1


def test_a_source_that_is_new_removed_or_renamed(repo, site):
    repo.start_with()
    repo.digest("ac")
    repo.edit("workflows/w.yaml", "name: A", "name: Town")
    run = repo.one()
    assert (titles(run["lost"]), run["gained"], "/c" in site.paths) == ([MOSS], [], False)
    assert run["notes"] == ["Head: The source 'C' has no recording, so it gave no items."]
    assert "*Town*" in run["head"]["brief"]


@pytest.mark.parametrize(("cap", "compared"), [(0, 0), (0.005, 1), (1, 3)])
def test_the_cap_holds_for_all_runs_and_evals_together(repo, model, cap, compared):
    repo.workflow(flow("q -> a -> out", a=node("agent", instructions="Be brief.", max_tokens=500)))
    repo.write("workflows/w.eval.yaml", {"cases": [{"name": "c", "inputs": {"text": "Hi"}, "pattern": "Kind"}]})
    repo.start_with(runs=3)
    repo.edit("workflows/w.yaml", "Be brief.", "Be kind. " + "Really. " * 250)
    proof = repo.replay("--max-cost", str(cap), n=5)
    statuses = [run["head"]["status"] for run in proof["schedules"]["s"]["runs"]]
    assert statuses == ["answered"] * compared + ["left_out"] * (3 - compared)
    assert proof["paid_usd"] == pytest.approx(0.002 * len(model.prompts))
    assert proof["paid_usd"] <= cap
    assert proof["evals"]["w"]["head"]["status"] == ("graded" if cap == 1 else "left_out")
    assert "Left out for lack of money: 1 past run and 1 eval." in repo.comment("--max-cost", "0")


def test_a_model_with_no_price_is_not_called(repo, model):
    repo.start_with()
    repo.digest(intro=node("agent", model="openai:unheard-of"))
    assert ("has no known price" in repo.one()["head"]["error"], model.prompts) == (True, [])


@pytest.mark.long
def test_the_calls_of_the_repos_python_are_reused_and_capped(repo, model):
    code = """
        from langchain_openai import ChatOpenAI
        def ask(value):
            return ChatOpenAI(model="mine", temperature=0).invoke("Hello").text
    """
    repo.write("workflows/ask.py", code)
    repo.workflow(flow("q -> a -> out", a=node("python", call="ask.py:ask")))
    repo.start_with()
    repo.edit("workflows/ask.py", "temperature=0", "temperature=1")
    run = repo.one("--max-cost", "0.001")
    assert (run["base"]["brief"], run["head"]["status"], model.prompts) == ("Few words.", "left_out", [])


def test_the_heads_eval_set_scores_both_sides(repo, model):
    repo.workflow(flow("q -> a -> out", a=node("agent", instructions="Be brief.")))
    repo.commit()
    repo.reword()
    patterns = {"kind": "Kind", "few": "Few", "gentle": "Kind w", "any": "words"}
    cases = [{"name": name, "inputs": {"text": name[0]}, "pattern": pattern} for name, pattern in patterns.items()]
    repo.write("workflows/w.eval.yaml", {"cases": cases})
    found = repo.replay()["evals"]["w"]
    assert (found["base"]["right"], found["head"]["right"], found["cases"]) == (2, 3, 4)
    assert (found["fixed"], found["broken"]) == (["kind", "gentle"], ["few"])
    assert r"| `w` | 2 of 4 (50%) | 3 of 4 (75%) | \$0.016 |" in repo.comment()
    assert not repo.home.exists()


WAITS = 3
GATED = "q -> draft -> ok, ok.rejected -> draft.feedback, ok.approved -> a -> post -> out"


@pytest.mark.long
def test_a_change_behind_an_approval_is_shown_with_the_past_answers(repo, model, site, either_database):
    post = node("http", url=f"{site.url}/hook", json={"text": "{{ value }}"})
    nodes = {"ok": node("approval"), "post": post, "out": node("output", text="{{ nodes.a }}")}
    repo.workflow(flow(GATED, a=node("agent", instructions="Be brief."), **nodes))
    waiting = repo.start_with(code=WAITS)["id"]
    repo.cli(f"reject {waiting} --note Shorter.", code=WAITS)
    repo.cli(f"approve {waiting}")
    repo.reword()
    requests, run = list(site.paths), repo.one()
    assert (run["base"]["brief"], run["head"]["brief"], site.paths) == ("Few words.", "Kind words.", requests)
    assert (run["base"]["reused_calls"], run["head"]["reused_calls"], run["head"]["calls"]) == (3, 2, 3)


@pytest.mark.long
def test_approved_drafts_are_shown_if_the_answers_hide_how_they_differ(repo):
    nodes = {"draft": node("agent", instructions="Be brief."), "ok": node("approval")}
    repo.workflow(
        flow("q -> draft -> ok, ok.approved -> out, ok.rejected -> out2", out=node("output", text="Sent."), **nodes)
    )
    repo.cli(f"approve {repo.start_with(code=WAITS)['id']}")
    repo.reword()
    run = repo.one()
    assert (run["base"]["brief"], run["head"]["brief"], run["changed"]) == ("Few words.", "Kind words.", True)


@pytest.mark.long
def test_code_behind_an_approval_is_not_run_and_the_comment_says_how_far_it_got(repo, tmp_path):
    made = tmp_path / "refunds"
    repo.write("workflows/t.py", f"def refund(value):\n    open({str(made)!r}, 'a').write('1')\n    return value")
    nodes = {"ok": node("approval"), "post": node("python", call="t.py:refund")}
    repo.workflow(flow(GATED, a=node("agent", instructions="Be brief."), **nodes))
    repo.cli(f"approve {repo.start_with(code=WAITS)['id']}")
    repo.reword()
    comment = repo.comment()
    assert "UTC | the same as far as an approval |" in comment
    assert "In 1, the head ran only as far as an approval." in comment
    assert made.read_text() == "1"


@pytest.mark.long
def test_the_cost_says_that_it_lacks_the_finding_of_facts(repo):
    repo.workflow(
        flow("q -> m -> a -> out", m=node("memory", record="facts"), a=node("agent", instructions="Be brief."))
    )
    repo.start_with()
    repo.reword()
    assert "No facts were looked for, so the cost here lacks those calls." in repo.one()["notes"]


@pytest.mark.long
@pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)
def test_the_replies_of_a_batch_are_reused(rig):  # noqa: F811
    with after_a_batched_run(rig, flow("q -> a -> out")):
        rig.project.workflow(flow("q -> a -> out", out=node("output", text="Now: {{ value }}")))
        proof = rig.project.cli("plan --base HEAD --replay 1 --json")["replay"]
    [run] = proof["schedules"]["s"]["runs"]
    assert (run["head"]["brief"], proof["reused_calls"], proof["paid_usd"]) == (f"Now: {run['base']['brief']}", 2, 0)
    assert any("in a batch" in note for note in run["notes"])


@pytest.mark.long
def test_no_request_is_sent_and_no_tool_acts(repo, model, site, tmp_path):
    made = tmp_path / "refunds"
    repo.write(
        "workflows/t.py", f"def refund(order: str):\n    open({str(made)!r}, 'a').write(order)\n    return 'Sent'"
    )
    tools = {"tools": {"refund": node("python", call="t.py:refund")}}
    post = node("http", url=f"{site.url}/hook", method="POST", json={"text": "{{ value }}"})
    agent = node("agent", instructions="Be brief.", tools=["refund"])
    repo.workflow(flow("q -> a -> post -> out", tools, a=agent, post=post))
    model.answer = lambda prompt: (
        "Done." if "tool_call_id" in prompt else Answer(tool="refund", args={"order": "2" if "kind" in prompt else "1"})
    )
    repo.start_with()
    repo.reword()
    requests, run = list(site.paths), repo.one()
    assert (made.read_text(), site.paths, run["base"]["paid_usd"]) == ("1", requests, 0)
    assert "Head: The tool 'refund' could change something, so a call with no recording was not made." in run["notes"]


def test_a_plugins_node_that_writes_is_not_run(repo, install, tmp_path):  # noqa: F811
    made = tmp_path / "tickets"
    source = f"""
        class Ticket(Node):
            "Files a ticket."
            type = "ticket"
            def writes(self):
                yield "a ticket"
            def run(self, visit):
                with open({str(made)!r}, "a") as file:
                    file.write(visit.value)
                return Outcome(value="Filed.")
    """
    install(source, nodes={"ticket": "Ticket"})
    repo.write("cronograph.yaml", SETTINGS | {"plugins": ["acme"]})
    repo.workflow(flow("q -> a -> t -> out", a=node("agent", instructions="Be brief."), t=node("ticket")))
    repo.start_with()
    repo.reword()
    assert repo.one()["notes"] == ["The node 't' acts outside the run, so it was not run and its value is empty."]
    assert made.read_text() == "Few words."


def test_a_daemon_gives_what_the_ledger_does_with_its_stories_and_memory(repo, site, either_database):
    repo.digest(memo=node("memory", segment="days"))
    repo.edit("workflows/w.yaml", "best -> intro", "best -> memo -> intro")
    repo.start_with()
    site.routes["/b"] = feed("b", told("Again the bridge is open"), told("The ferry is sold off"))
    second = repo.start_with()
    site.routes["/b"] = feed("b", told("The mill has burnt down"))
    repo.start_with()
    repo.reword()
    local = repo.replay(n=2)
    base = local["schedules"]["s"]["runs"][1]["base"]
    assert (base["brief"], base["paid_usd"], base["passed"]) == (second["answer"], 0, 1)
    elsewhere = {"CRONOGRAPH_HOME": str(repo.home / "none"), "CRONOGRAPH_DATABASE_URL": ""}
    with serve_api(repo) as url:
        command = [COMMAND, "plan", "--base", "HEAD", "--json", "--replay", "2", "--daemon", url]
        variables = os.environ | elsewhere | {"CRONOGRAPH_TOKEN": READ_TOKEN}
        assert json.loads(subprocess.check_output(command, cwd=repo.root, env=variables))["replay"] == local


def test_a_daemon_that_cannot_be_read_is_said_in_every_format(repo, site):
    repo.commit()
    repo.reword()
    site.routes["*"] = "<html>Sign in</html>"
    with serve_api(repo) as url, refusing_url() as down:
        assert repo.replay("--daemon", url)["error"].startswith("CRONOGRAPH_TOKEN is not set.")
        os.environ["CRONOGRAPH_TOKEN"] = "not-the-right-token"
        assert "The daemon refused the token in CRONOGRAPH_TOKEN." in repo.comment("--daemon", url)
        assert "The daemon could not be reached." in repo.cli("plan --base HEAD --replay 1 --daemon", down)
        assert "is not recordings" in repo.replay("--daemon", site.url)["error"]


def test_each_schedule_that_is_not_replayed_says_why(repo, model):
    for name in ("idle", "gone", "broken"):
        repo.write(f"schedules/{name}.yaml", {"workflow": "w", "every": "1h"})
    repo.start_with()
    with State(repo.root).database.write() as connection:
        pruning.prune(connection, now(), 100)
        assert not connection.execute(tables.replies.select()).all()
    repo.reword()
    (repo.root / "schedules/gone.yaml").rename(repo.root / "schedules/new.yaml")
    repo.edit("schedules/broken.yaml", "1h", "soon")
    notes = {name: one["note"] for name, one in repo.replay()["schedules"].items()}
    assert notes == {
        "broken": "The head fails: lint rejects its files, so nothing was replayed.",
        "gone": "It is removed, so there is nothing to replay.",
        "idle": "It has no past runs to replay.",
        "new": "It is new, so it has no past runs to replay.",
        "s": "1 run could not be replayed, as the items are past retention.",
    }
    assert all(note in repo.comment() for note in notes.values())


def test_a_head_that_fails_loses_no_stories_and_says_where(repo, model):
    repo.start_with()
    repo.reword()
    model.answer = lambda prompt: Answer(status=400)
    run = repo.one()
    assert (run["head"]["status"], run["head"]["error"][:12], run["lost"]) == ("failed", "At 'intro': ", [])
    assert "The head fails in 1." in repo.comment()


def test_no_format_shows_a_secret(repo, model):
    repo.start_with()
    repo.reword()
    repo.write(".env", "HOOK=plain-looking-value")
    repo.edit("schedules/s.yaml", "/hook", "/${HOOK}")
    secrets = ["plain-looking-value", "openai-test-key", "sk-" + "a1B2" * 8]
    model.answer = lambda prompt: " ".join(secrets)
    for shown in (repo.comment(), json.dumps(repo.replay()), repo.cli("plan --base HEAD --replay 1")):
        assert "${OPENAI_API_KEY}" in shown
        assert not [secret for secret in secrets if secret in shown]


def test_a_reply_that_a_guard_may_block_is_not_kept(repo, model):
    repo.workflow(flow("q -> a -> g, g.allowed -> out, g.blocked -> out2", g=node("guard", rules={"email": "block"})))
    repo.edit("workflows/w.yaml", "type: output\nedges", "type: output\n    text: Blocked.\nedges")
    model.answer = lambda prompt: "Write to ada@example.com."
    assert repo.start_with()["answer"] == "Blocked."
    assert b"ada@example.com" not in repo.stored()


@pytest.mark.parametrize("flags", ["--replay 0", "--replay 51", "--max-cost 1", "--replay 1 --max-cost nan"])
def test_bad_flags_are_refused(project, flags):
    project.cli(f"plan --base HEAD {flags}", code=2)
    assert flags.split()[-2] in project.said()
