import sys
from importlib import metadata

import pytest

from runner.kinds.builtin import BUILTIN
from runner.kinds.conformance import fault_of
from runner.kinds.registry import Registry
from tests.support.project import Project

SHOUT = """
    class Shout(Node):
        type = "shout"
        port: str = declare(TEXT, "Where it leaves.", default="out")

        def run(self, visit):
            return Outcome(port=self.port, value=as_text(visit.value).upper())
"""
TRANSLATE = """
    class Translate(ModelNode):
        type = "translate"
        rounds: int = declare(integer(1), "How often.", default=1)

        def max_calls(self):
            return 3

        def run(self, visit):
            return Outcome(value=" ".join(ask(self, visit, "Translate this.") for _ in range(self.rounds)))
"""


def chain(project, node, **more):
    project.write("cronograph.yaml", {"plugins": ["acme"]})
    nodes = {"in": {"type": "input"}, "it": node, "out": {"type": "output"}}
    project.workflow({"nodes": nodes, "edges": ["in -> it -> out"], **more})


def test_a_plugin_that_is_not_named_is_never_imported(project, install):
    install(SHOUT, nodes={"shout": "Shout"})
    chain(project, {"type": "shout"})
    project.write("cronograph.yaml", {})
    assert project.findings() == [("workflows/w.yaml", 5, "schema")]
    assert "acme" not in sys.modules


def test_one_repos_plugin_is_not_anothers(project, install, tmp_path):
    install(SHOUT, nodes={"shout": "Shout"})
    chain(project, {"type": "shout"})
    assert project.run("hi")["answer"] == "HI"
    other = Project(tmp_path / "other")
    other.workflow((project.root / "workflows/w.yaml").read_text())
    assert other.findings() == [("workflows/w.yaml", 5, "schema")]
    assert ('"shout"' in project.cli("schema"), '"shout"' in other.cli("schema")) == (True, False)


def test_a_port_that_the_kind_lacks_fails_the_run(project, install):
    install(SHOUT, nodes={"shout": "Shout"})
    chain(project, {"type": "shout", "port": "nowhere"})
    assert "'nowhere', which it does not have" in project.run("hi", code=1)["error"]["message"]


def test_a_plugins_calls_are_in_the_ceiling_and_held_to_it(project, install):
    install(TRANSLATE, nodes={"translate": "Translate"})
    project.commit()
    chain(project, {"type": "translate", "rounds": 3})
    assert project.cli("plan --base main --json")["workflows"]["w"]["max_calls"] == 3
    assert project.run("hi", replies={"it": ["a", "b", "c"]})["answer"] == "a b c"
    chain(project, {"type": "translate", "rounds": 4})
    record = project.run("hi", replies={"it": ["a", "b", "c", "d"]}, code=1)
    assert (len(record["calls"]), "max_calls" in record["error"]["message"]) == (3, True)


def test_a_source_is_held_to_the_policy_and_takes_stand_ins(project, install):
    source = """
        class Lines(Source):
            key = "lines"
            lines: str = declare(TEXT, "Where.", "url", "file")

            def read(self, context):
                return Reading([make_item(id=x, title=x, source="l") for x in download(self.lines, context).split()])
    """
    install(source, sources={"lines": "Lines"})
    project.write("workflows/list.txt", "one two")
    chain(project, {"type": "fetch", "new_only": True, "sources": [{"lines": "list.txt"}]})
    assert [item["title"] for item in project.run()["outputs"]["it"]] == ["one", "two"]
    project.edit("workflows/w.yaml", "list.txt", "http://127.0.0.1:1/list")
    case = {"name": "c", "sources": {"it": [{"title": "three"}]}, "expect": {"status": "succeeded"}}
    project.write("workflows/w.tests.yaml", {"cases": [case]})
    project.cli("test")
    project.write("cronograph.yaml", {"plugins": ["acme"], "policy": {"hosts": ["example.com"]}})
    assert [rule for _, _, rule in project.findings()] == ["budget"]


def test_a_tool_is_offered_to_an_agent(project, install):
    source = """
        import contextlib

        class Dice(Tool):
            type = "dice"

            @contextlib.contextmanager
            def offer(self, name, visit):
                yield [Operation(name, "Roll.", {"type": "object"}, lambda arguments, deadline: "4")]
    """
    install(source, tools={"dice": "Dice"})
    chain(project, {"type": "agent", "tools": ["roll"]}, tools={"roll": {"type": "dice"}})
    record = project.run("hi", replies={"it": [{"tool": "roll"}, "Four."]})
    assert [(call["tool"], call["result"]) for call in record["tool_calls"]] == [("roll", "4")]


def test_a_target_is_sent_the_answer(project, install, either_database):
    source = """
        SENT = []

        class Pager(Target):
            key = "pager"
            pager: str = declare(TEXT, "Whom.")

            def send(self, message):
                SENT.append((self.pager, message.title, message.text))
    """
    install(source, targets={"pager": "Pager"})
    chain(project, {"type": "memory"})
    deliver = [{"pager": "ops", "title": "News"}]
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1h", "inputs": {"text": "hi"}, "deliver": deliver})
    record = project.cli("schedules trigger s --json")
    assert [(one["target"], one["status"]) for one in record["deliveries"]] == [("pager-1", "sent")]
    assert sys.modules["acme"].SENT == [("ops", "News", "hi")]


@pytest.mark.parametrize(("stage", "code"), [("", 1), ("STAGE = 'warning'", 0)])
def test_a_rule_reports_at_its_line(project, install, stage, code):
    source = f"""
        {stage}

        def check(file, context):
            if "nodes" in file.data and "description" not in file.data:
                yield Problem(("edges",), "It has no description.", "Add one.")
    """
    install(source, rules={"described": ""})
    chain(project, {"type": "memory"})
    assert project.findings() == [("workflows/w.yaml", 8, "described")]
    assert "described" in str(project.cli("lint --format sarif", code=code)["runs"][0]["tool"])


@pytest.mark.parametrize(
    ("source", "groups", "said"),
    [
        ("", {}, "is not a Cronograph plugin"),
        ("import absent_module", {"nodes": {"shout": "Shout"}}, "No module named 'absent_module'"),
        (SHOUT, {"nodes": {"agent": "Shout"}}, "has a name that is taken"),
        (SHOUT, {"nodes": {"yell": "Shout"}}, "must have `type = 'yell'`"),
        (SHOUT, {"sources": {"shout": "Shout"}}, "is not a subclass of Source"),
        ("class A(Source):\n key = 'a'", {"sources": {"a": "A"}}, "must declare a field `a`"),
        ("", {"rules": {"odd": ""}}, "has no function `check`"),
    ],
)
def test_a_broken_plugin_is_one_finding_and_stops_a_run(project, install, source, groups, said):
    install(source, **groups)
    chain(project, {"type": "shout"})
    assert project.findings() == [("cronograph.yaml", 2, "plugin")]
    for command in ("run w", "schema"):
        project.cli(command, code=1 if command == "run w" else 2)
        assert said in project.said()


@pytest.mark.parametrize("group", BUILTIN)
def test_built_in_kinds_are_entry_points_that_pass_a_plugins_checks(group):
    published = metadata.distribution("cronograph").entry_points.select(group=f"cronograph.{group}")
    assert published and {point.name: point.value for point in published}.items() <= BUILTIN[group].items()
    assert [name for name, kind in Registry().kinds(group).items() if fault_of(kind, group, name, {})] == []


def test_a_mistake_in_a_plugin_is_laid_to_its_node(project, install):
    install(SHOUT.replace("port=self.port", "self.port"), nodes={"shout": "Shout"})
    chain(project, {"type": "shout"})
    error = project.run("hi", code=1)["error"]
    assert error["node"] == "it" and error["message"].startswith("The plugin's kind 'shout' raised TypeError")
