import codecs

import pytest
import yaml

CHILD = "workflows/child/workflow.yaml"
THROUGH_CHILD = {"child": "changed", "parent": "affected", "daily": "affected"}


def differences(repo, name):
    """Without the parts that are empty."""
    return [tuple(filter(None, one.values())) for one in repo.plan()["workflows"][name]["differences"]]


def one_step(node, **more):
    return {**more, "nodes": {"q": {"type": "input"}, "a": node, "out": {"type": "output"}}, "edges": ["q -> a -> out"]}


def test_comments_layout_encoding_and_defaults_written_out_are_no_change(repo):
    data = yaml.safe_load((repo.root / CHILD).read_text())
    data["nodes"]["a"] |= {"max_tokens": 2000, "retries": {"count": 2}}
    data |= {"version": 1, "x-note": 1, "edges": ["g.revise -> a.feedback", "g.pass->out.in", "q.out -> a", "a -> g"]}
    (repo.root / CHILD).unlink()
    repo.write("workflows/child/workflow.yml", f"# Tidied.\n{yaml.safe_dump(data)}".encode("utf-16"))
    repo.write("workflows/child/tone.md", codecs.BOM_UTF8 + b"Be brief.\r\n\r\n")
    repo.write("workflows/child/README.md", "Not read by any node.")
    assert repo.changes() == {}
    assert repo.cli("plan --base HEAD").splitlines()[1:] == [
        "All schedules together can cost at most $3.72 a month. That is as before.",
        "The worst case, with every retry and fallback, is $37.94 a month.",
    ]


def test_nodes_edges_and_prompts_are_listed_and_drawn(repo):
    repo.edit(CHILD, "Answer.", '"Answer.\\nCite the source."')
    repo.edit(CHILD, "g: {type: grader, criteria: Correct., max_attempts: 2}", "tidy: {type: join}")
    repo.edit(CHILD, "a -> g, g.pass -> out, g.revise -> a.feedback", "a -> tidy -> out")
    assert differences(repo, "child") == [
        ("changed", "field", "nodes.a.instructions", ["  Answer.", "+ Cite the source."]),
        ("added", "node", "tidy", "{type: join}"),
        ("removed", "node", "g", "{type: grader, criteria: Correct., max_attempts: 2}"),
        ("added", "edge", "a -> tidy"),
        ("added", "edge", "tidy -> out"),
        ("removed", "edge", "a -> g"),
        ("removed", "edge", "g.pass -> out"),
        ("removed", "edge", "g.revise -> a.feedback"),
    ]
    lines = repo.plan()["workflows"]["child"]["diagram"].splitlines()
    assert [" ".join(line.split()[:3]) for line in lines if line.startswith(("  class ", "  linkStyle"))] == [
        "class n2 added",
        "linkStyle 1,2 stroke:#2da44e,stroke-width:2px",
        "class n4 removed",
        "linkStyle 3,4,5 stroke:#e5484d,stroke-width:2px,stroke-dasharray:4",
        "class n1 changed",
    ]


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("{x: 'true', y: 'true'}", "{y: 'true', x: 'true'}", "nodes.s.cases"),
        ("s.x -> j, s.y -> j", "s.y -> j, s.x -> j", "j.in"),
        ("one: {type: output}, two: {type: output}", "two: {type: output}, one: {type: output}", "outputs"),
    ],
)
def test_order_is_a_change_where_it_has_meaning(repo, old, new, name):
    repo.workflow("""
        nodes: {q: {type: input}, s: {type: switch, cases: {x: 'true', y: 'true'}}, j: {type: join},
          one: {type: output}, two: {type: output}}
        edges: [q -> s, s.x -> j, s.y -> j, j -> one, s.else -> two]
    """)
    repo.commit()
    repo.edit("workflows/w.yaml", old, new)
    assert [one[2] for one in differences(repo, "w")] == [name]


def test_a_skill_reaches_its_workflow_mounts_and_schedule_and_hides_nothing(repo):
    repo.write("workflows/child/tone.md", "Be brief.\u200b\U000e0041\n")
    assert repo.changes() == THROUGH_CHILD
    assert differences(repo, "child") == [
        ("changed", "skill", "workflows/child/tone.md", ["- Be brief.", "+ Be brief.\\u200b\\U000e0041"])
    ]


def test_a_skill_that_only_an_override_names_belongs_to_the_parent(repo):
    repo.edit("workflows/parent.yaml", "uses: child", "uses: child, overrides: {a: {skills: [own.md]}}")
    repo.write("workflows/own.md", "One.")
    repo.commit()
    repo.write("workflows/own.md", "Two.")
    assert repo.changes() == {"parent": "changed", "daily": "affected"}


def test_knowledge_counts_untracked_files_but_not_ignored_ones_and_reads_nothing_outside(repo, tmp_path):
    repo.workflow(one_step({"type": "agent", "tools": ["kb"]}, tools={"kb": {"type": "knowledge", "path": "kb"}}))
    repo.write("workflows/kb/old.md", "Old.")
    repo.write(".gitignore", "*.tmp")
    repo.commit()
    (repo.root / "workflows/kb/old.md").unlink()
    for name, content in {"né w.md": "New.", "x.tmp": "Draft.", ".env": "A=1", "logo.png": b"\0\1"}.items():
        repo.write(f"workflows/kb/{name}", content)
    (tmp_path / "private").write_text("Private.")
    (repo.root / "workflows/kb/link.md").symlink_to(tmp_path / "private")
    assert differences(repo, "w") == [
        ("added", "knowledge", "workflows/kb/link.md", "not a readable file in the repo"),
        ("added", "knowledge", "workflows/kb/logo.png", "binary or over 1 MB, 2 bytes"),
        ("added", "knowledge", "workflows/kb/né w.md", ["+ New."]),
        ("removed", "knowledge", "workflows/kb/old.md", ["- Old."]),
    ]


def test_python_counts_by_meaning_with_what_it_imports_and_names(repo):
    repo.workflow(one_step({"type": "python", "call": "tidy.py:tidy"}))
    repo.write("workflows/tidy.py", "from lib import words\ndef tidy(value):\n    return open('data/stop.txt')\n")
    for path in ("lib/words.py", "lib/deep.py", "workflows/apart.py", "data/stop.txt"):
        repo.write(path, "from . import deep\nA = 1\n")
    repo.commit()
    repo.edit("workflows/tidy.py", "open('data/stop.txt')", 'open( "data/stop.txt" )  # why')
    repo.edit("workflows/apart.py", "1", "2")
    assert repo.changes() == {}
    repo.edit("lib/deep.py", "1", "2")
    repo.edit("data/stop.txt", "1", "2")
    assert [one[1:3] for one in differences(repo, "w")] == [("file", "data/stop.txt"), ("code", "lib/deep.py")]
    assert "- Changed code `lib/deep.py`, in `w`" in repo.markdown()
    repo.edit("workflows/tidy.py", "from lib", "import importlib\nfrom lib")
    assert "workflows/apart.py" in [one[2] for one in differences(repo, "w")]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("openai:small", "openai:tiny", ["other"]),
        ("input: 1,", "input: 3,", ["child", "parent", "daily"]),
        ("Europe/Oslo", "Asia/Tokyo", ["daily"]),
        ("models:", "policy: {budget: 5}\nmodels:", ["child", "other", "parent", "daily"]),
        ("models:", "policy: {hosts: []}\nmodels:\n  unused: local", []),
    ],
)
def test_a_setting_affects_only_what_uses_it(repo, old, new, expected):
    repo.edit("cronograph.yaml", old, new)
    assert repo.changes() == dict.fromkeys(expected, "affected")
    assert repo.plan()["settings"]["differences"]


def test_a_workflows_tool_sees_a_new_description(repo):
    repo.workflow(one_step({"type": "agent", "tools": ["all"]}, tools={"all": {"type": "workflows"}}))
    repo.commit()
    repo.edit("workflows/other.yaml", "quick", "default")
    assert repo.changes() == {"other": "changed"}
    repo.edit("workflows/other.yaml", "nodes:", "description: New.\nnodes:")
    assert repo.changes() == {"other": "changed", "w": "affected"}


def test_what_is_newly_reached_is_listed_through_mounts_inputs_and_aliases(repo):
    repo.edit("cronograph.yaml", '"openai:mine"', '"openai:mine", base_url: "https://gw.example/v1", api_key: "${GW}"')
    repo.write("workflows/child/f.py", "def f(value): ...")
    source = {"feed": "https://News.example:8443/rss", "headers": {"Authorization": "Bearer ${FEED_KEY}"}}
    child = one_step({"type": "agent", "tools": ["f"]}, tools={"f": {"type": "python", "call": "f.py:f"}})
    child["nodes"]["q"] = {"type": "fetch", "sources": [source]}
    repo.write(CHILD, child)
    repo.edit("workflows/parent.yaml", "uses: child", "uses: child, with: {text: 'https://mount.example'}")
    more = (
        "inputs: {text: 'https://input.example/a'}\ndeliver: [{notify: '${MAIL}'}, {webhook: 'https://hook.example'}]"
    )
    repo.edit("schedules/daily.yaml", "cron:", f"{more}\ncron:")
    plan = repo.plan()
    assert [tuple(one.values()) for one in plan["workflows"]["parent"]["gains"]] == [
        ("code", "workflows/child/f.py:f"),
        ("host", "gw.example"),
        ("host", "mount.example"),
        ("host", "news.example"),
        ("secret", "FEED_KEY"),
        ("secret", "GW"),
        ("tool", "f (python f.py:f)"),
    ]
    assert [tuple(one.values()) for one in plan["schedules"]["daily"]["gains"]] == [
        ("host", "hook.example"),
        ("host", "input.example"),
        ("secret", "MAIL"),
        ("target", "notify ${MAIL}"),
        ("target", "webhook https://hook.example"),
    ]


def test_a_secret_in_an_mcp_command_is_listed(repo):
    tool = {"type": "mcp", "command": ["server", "--key", "${CRM_KEY}"]}
    repo.workflow(one_step({"type": "agent", "tools": ["crm"]}, tools={"crm": tool}))
    assert [tuple(one.values()) for one in repo.plan()["workflows"]["w"]["gains"]] == [
        ("model", "openai:mine"),
        ("secret", "CRM_KEY"),
        ("tool", "crm (mcp server --key '${CRM_KEY}')"),
    ]


def test_a_new_alert_target_in_the_settings_reaches_schedules_with_none(repo):
    repo.edit("cronograph.yaml", "models:", "alert: [{webhook: 'https://ops.example'}]\nmodels:")
    assert repo.changes() == {"daily": "affected"}
    assert "- New delivery target `alert by webhook https://ops.example`, in the settings" in repo.markdown()


def test_a_removed_guard_comes_first(repo):
    guarded = one_step({"type": "guard", "rules": {"email": "redact"}}) | {"edges": ["q -> a", "a.allowed -> out"]}
    repo.workflow(guarded)
    repo.commit()
    repo.workflow(one_step({"type": "join"}))
    assert "### Check first\n\n- Removed guard `a`, in `w`\n" in repo.markdown()


def test_added_and_removed_things_are_listed(repo):
    repo.git("mv", "workflows/other.yaml", "workflows/new.yaml")
    (repo.root / "schedules/daily.yaml").unlink()
    plan, cost = repo.plan(), {"max_calls": 1, "max_usd": 0.01, "worst_usd": pytest.approx(0.102)}
    keys = ("change", "max_calls", "max_usd", "before")
    assert [[plan["workflows"][name][key] for key in keys] for name in ("new", "other")] == [
        ["added", 1, 0.01, None],
        ["removed", 0, 0, cost],
    ]
    assert (plan["schedules"]["daily"]["change"], plan["schedules"]["daily"]["max_month_usd"]) == ("removed", 0)
    assert (plan["max_month_usd"], plan["worst_month_usd"]) == (0, 0)
    assert plan["before"] == pytest.approx({"max_month_usd": 3.72, "worst_month_usd": 37.944})


@pytest.mark.long
@pytest.mark.parametrize(
    "text", [b"a: 1\na: 2", b"nodes: [", b"- 1", b"\xff\xfe\xff", b"nodes: {}\nedges: [a -> b]", b"cron: x"]
)
@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (CHILD, THROUGH_CHILD),
        ("schedules/daily.yaml", {"daily": "changed"}),
        ("cronograph.yaml", dict.fromkeys(["child", "other", "parent", "daily"], "affected")),
    ],
)
def test_a_broken_file_on_either_side_does_not_stop_it(repo, path, expected, text):
    good = (repo.root / path).read_bytes()
    repo.write(path, text)
    plan = repo.plan()
    assert repo.changes() == expected
    assert plan["errors"] and plan["max_month_usd"] is None
    assert repo.markdown() and repo.cli("plan --base HEAD")
    repo.commit()
    assert repo.changes() == {}
    repo.write(path, good)
    assert (repo.changes(), repo.plan()["errors"]) == (expected, [])
    assert repo.markdown()
