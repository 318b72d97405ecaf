import pytest

from tests.lint.samples import found, lines, mounting, one_agent, wired, write

PLAIN = one_agent()
TOPIC = one_agent({"inputs": {"topic": {"type": "string"}, "count": {"type": "integer", "default": 1}}})
UNPRICED = {"model": "openai:not-on-the-price-list"}
PRICES = {"paid": {"model": "openai:paid", "price": {"input": 0, "output": 100}}}  # $0.20 a call


def schedule(**keys):
    return lines(**{"workflow": "w", "cron": "0 7 * * *", "timezone": "UTC"} | keys)


def calling(call):
    return wired("input -> python -> output", python={"call": call})


def reading(**source):
    return wired("fetch -> output", fetch={"sources": [source]})


def with_tool(**tool):
    return one_agent({"tools": {"t": tool}}, tools=["t"])


@pytest.mark.parametrize(
    ("workflow", "expected"),
    [
        (one_agent(skills=["docs/a.md", "../workflows/docs/a.md"]), []),
        (one_agent(skills=["docs/b.md"]), ["missing-file agent"]),
        (one_agent(skills=["docs"]), ["missing-file agent"]),
        (one_agent(skills=["docs\\a.md"]), ["missing-file agent"]),
        (one_agent(skills=["a" * 5000, "a\0"]), ["missing-file agent"] * 2),
        (one_agent(skills=["../../a.md"]), ["path-escape agent"]),
        (one_agent(skills=["../../repo/workflows/docs/a.md"]), ["path-escape agent"]),
        (one_agent(skills=["ROOT/workflows/docs/a.md"]), ["path-escape agent"]),
        (one_agent(skills=["outside/a.md"]), ["path-escape agent"]),
        (one_agent(skills=["inside/a.md"]), []),
        *((calling(f"code.py:{name}"), []) for name in ("plain", "waits", "assigned", "imported")),
        (calling("code.py:inner"), ["missing-file python"]),
        (calling("broken.py:f"), ["missing-file python"]),
        (calling("gone.py:f"), ["missing-file python"]),
        (reading(files="docs/**/*.md"), []),
        (reading(files="docs/a.md"), []),
        (reading(files="docs/b.md"), ["missing-file fetch"]),
        (reading(files="gone/*.md"), ["missing-file fetch"]),
        (reading(files="../../*.md"), ["path-escape fetch"]),
        (reading(feed="gone.xml"), ["missing-file fetch"]),
        (reading(feed="${FEED}"), []),
        (reading(feed="{{ inputs.text }}"), []),
        (reading(git="git@example.com:a/b.git"), []),
        (with_tool(type="knowledge", path="docs"), []),
        (with_tool(type="knowledge", path="docs/a.md"), ["missing-file tools"]),
        (with_tool(type="sql", database="gone.db"), ["missing-file tools"]),
    ],
)
def test_paths(project, workflow, expected):
    code = "from os import sep as imported\nassigned = str\ndef plain():\n def inner(): ...\nasync def waits(): ...\n"
    write(project, {"workflows/docs/a.md": "A", "workflows/code.py": code, "workflows/broken.py": "def f(:"})
    (project.root / "workflows/outside").symlink_to(project.root.parent)
    (project.root / "workflows/inside").symlink_to("docs")
    assert found(project, {"w": workflow.replace("ROOT", str(project.root))}) == [f"w {one}" for one in expected]


def test_a_workflow_that_is_a_link_out_of_the_repo_is_not_read(project):
    (project.root.parent / "private.yaml").write_text("private: text")
    (project.root / "workflows/w.yaml").symlink_to(project.root.parent / "private.yaml")
    assert project.findings() == [("workflows/w.yaml", 1, "path-escape")]
    assert "private" not in project.cli("lint", code=1)


@pytest.mark.parametrize(
    ("template", "sound"),
    [
        ("{{ value.items | d }} {{ inputs.text }} {{ nodes.input }} {{ nodes['input'].a | d }} {{ run.commit }}", True),
        ("{% for x in value %}{{ loop.index }} {{ x | upper }}{% endfor %}{% set y = range(2) %}{{ y }}", True),
        ("{% raw %}{{ anything }}{% endraw %} { a } ${B}", True),
        ("{{ value", False),
        ("{% if value %}", False),
        ("{# note", False),
        ("{{ value | shout }}", False),
        ("{% include 'other' %}", False),
        ("{{ text }}", False),
        ("{{ inputs.topic }}", False),
        ("{{ inputs['topic'] }}", False),
        ("{{ run.day }}", False),
        ("{{ nodes.nobody }}", False),
        ("{{ nodes.output }}", False),
        ("{{ nodes.agent }}", False),
        ("{{ " + "(" * 2000 + " }}", False),
    ],
)
def test_templates(project, template, sound):
    assert found(project, {"w": one_agent(prompt=template)}) == ([] if sound else ["w template agent"])


@pytest.mark.parametrize(
    ("workflow", "expected"),
    [
        (wired("input -> agent -> grader; grader.revise -> agent.feedback; grader.pass -> output",
               agent={"prompt": "{{ nodes.grader }}"}), []),
        (wired("input -> agent1 -> output1; input -> agent2 -> output2", agent1={"prompt": "{{ nodes.agent2 }}"}), [
            "template agent1"]),
        (wired("input -> fetch -> output", fetch={"limit": "{{ value }}"}), ["template fetch"]),
        (wired("input -> switch; switch.hit -> output; switch.else -> output2", switch={"cases": {"hit": "value >"}}), [
            "template switch"]),
        (wired("input -> guard; guard.allowed -> output", guard={"patterns": {"id": "a{9999999999999}"}}), [
            "pattern guard"]),
        (wired("input -> grader; grader.pass -> output; grader.revise -> output2",
               grader={"checks": {"must_match": "(", "must_not_match": "*"}}), ["pattern grader"] * 2),
        (one_agent({"model": "quick"}), ["unknown-model model"]),
        (one_agent(model="nobody:big"), ["unknown-model agent"]),
        (one_agent(model="local:huge"), ["unknown-model agent"]),
        (one_agent(model="ollama:qwen3:8b"), []),
        (one_agent(tools=["t"]), ["unknown-tool agent"]),
        (one_agent({"tools": {"t": {"type": "workflows"}}}), ["unused tools"]),
        (one_agent({"inputs": {"text": {}, "tone": {}}}), ["unused inputs"]),
        (one_agent({"inputs": {"text": {}, "tone": {}}}, instructions="{{ inputs.tone }}"), []),
        (one_agent({"inputs": {"topic": {}, "tone": {}}}), []),
        (one_agent({"inputs": {"text": {"type": "string", "default": 1}}}), ["schema inputs"]),
        (one_agent({"version": 2}), ["schema version"]),
        (one_agent({"x-anything": [1]}), []),
        (wired("input1 -> output1; input2 -> output2"), ["schema input2"]),
        (PLAIN.replace('{"type": "agent"}', "\n    description: No type."), ["schema agent"]),
        (PLAIN.replace('{"type": "agent"}', "\n    type: agent\n    skills:\n      a: b"), ["schema skills"]),
        (PLAIN.replace("input -> agent", "input -> agent.in"), ["syntax input -> agent.in -> output"]),
        (PLAIN.replace("input -> agent -> output", "{from: input}"), ["syntax {from"]),
    ],
)  # fmt: skip
def test_fields(project, workflow, expected):
    assert found(project, {"w": workflow}) == [f"w {one}" for one in expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (schedule(cron=["@daily", "0 7 L * *", "0 7 * * fri-sun", "0 7 * * mon#1"]), []),
        (lines(workflow="w", every="15m"), []),
        *((schedule(cron=cron), ["cron cron"]) for cron in ("0 7 * *", "0 0 7 * * *", "60 * * * *", "0 0 31 4 *")),
        *((schedule(timezone=zone), ["timezone timezone"]) for zone in ("Oslo", "Europe", "../x", "localtime", "\0")),
        (lines(workflow="w", cron="0 7 * * *"), ["timezone cron"]),
        (schedule(every="1h"), ["schema every"]),
        (lines(workflow="w"), ["schema workflow"]),
        (schedule(workflow="gone", inputs={"a": 1}), ["unknown-workflow workflow"]),
        (schedule(workflow="topic", inputs={"topic": "tea", "count": 2}), []),
        (schedule(workflow="topic"), ["inputs workflow"]),
        (schedule(workflow="topic", inputs={"topic": 1}), ["inputs inputs"]),
        (schedule(workflow="topic", inputs={"topci": "tea"}), ["inputs inputs"]),
        (schedule(workflow="topic", inputs={"zzz": "tea"}), ["inputs workflow", "inputs inputs"]),
        (schedule(deliver=[{"file": "{{ run.day }}.md"}]), ["template deliver"]),
        (schedule(deliver=[{"file": "../a.md"}]), ["path-escape deliver"]),
        (schedule(deliver=[{"file": "{{ run.date | replace('-', '/') }}/../../a.md"}]), ["path-escape deliver"]),
        (schedule(deliver=[{"file": "briefs/"}]), ["missing-file deliver"]),
        (schedule() + "deliver: [{file: “a.md”}]", ["schema deliver"]),
        (schedule() + "alert:\n  - notify: ‘${OPS_URL}’", ["schema notify"]),
        (schedule() + "deliver: [{file: a.md, title: “Brief”}]", []),
        (schedule(deliver=[{"file": path} for path in ("a/../b.md", "/a/../b.md", "~/../../b.md", "..md")]), []),
        (schedule(deliver=[{"file": "{{ inputs.text }}{{ nodes.agent }}"}], alert=[{"file": "{{ run.id }}"}]), []),
        (schedule(alert=[{"file": "{{ inputs.text }}.md"}]), ["template alert"]),
        (schedule(cron="never", deliver=[{"file": "a.md", "output": "agent"}]), ["unknown-node deliver"]),
        (schedule(cron="30 2 * * *", timezone="Europe/Oslo"), ["dst cron"]),
        (schedule(cron="30 * * * *", timezone="Europe/Oslo"), []),
        (schedule(cron="30 2 * * mon", timezone="Europe/Oslo"), []),
        (schedule(cron="0 7 1 * mon"), ["day-fields cron"]),
    ],
)
def test_schedules(project, text, expected):
    assert found(project, {"w": PLAIN, "topic": TOPIC, "schedules/s.yaml": text}) == [f"s {one}" for one in expected]


@pytest.mark.parametrize(
    ("cron", "comment", "expected"),
    [
        ("30 2 1 * sun", "ignore[dst]", ["s day-fields cron"]),
        ("30 2 1 * sun", "ignore[day-fields, dst]", []),
        ("30 2 * * *", "ignore[unused]", ["s dst cron"]),
        ("never", "ignore[cron]", ["s cron cron"]),
    ],
)
def test_only_the_warnings_that_a_line_names_are_silenced(project, cron, comment, expected):
    text = f"workflow: w\ncron: {cron} # cronograph: {comment}\ntimezone: Europe/Oslo\n"
    assert found(project, {"w": PLAIN, "schedules/s.yaml": text}) == expected


@pytest.mark.parametrize(
    "name",
    [
        "schedules/s.YAML",
        "schedules/s.yaml.txt",
        "workflows/a.Yml",
        "workflows/a/workflow.yaml.txt",
        "cronograph.yaml.txt",
    ],
)
def test_a_file_with_a_wrong_ending_is_a_warning(project, name):
    project.write(name, PLAIN)
    assert project.findings() == [(name, 1, "unused")]


def test_a_file_in_the_wrong_place_is_a_warning_that_can_be_silenced(project):
    strays = ["schedules/old/s.yaml", "workflows/a/main.yaml", "workflows/gone.tests.yaml"]
    expected = [f"{name} unused nodes" for name in ("old/s", "a/main", "gone.tests")]
    assert found(project, dict.fromkeys(strays, PLAIN)) == expected
    assert found(project, dict.fromkeys(strays, f"# cronograph: ignore[unused]\n{PLAIN}")) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"w": one_agent(UNPRICED)}, []),
        ({"w": one_agent({"budget": 1})}, []),
        ({"w": one_agent({"budget": 1, "model": "anthropic:claude-haiku-4-5"})}, []),
        ({"w": one_agent({"budget": {"month": 1}, **UNPRICED})}, ["w budget budget"]),
        ({"w": one_agent({"budget": 1, "model": "nobody:big"})}, ["w unknown-model model"]),
        ({"w": one_agent(UNPRICED), "schedules/s.yaml": schedule(budget=1)}, ["s budget budget"]),
        ({"w": mounting(top={"budget": 1}), "child": one_agent(UNPRICED)}, ["w budget budget"]),
        ({"w": mounting(top={"budget": 1}, overrides={"agent": UNPRICED}), "child": PLAIN}, ["w budget budget"]),
        ({"w": mounting(top={"budget": 1}), "child": one_agent({"budget": 1, **UNPRICED}),
          "schedules/s.yaml": schedule(budget=1)}, ["child budget budget"]),
    ],
)  # fmt: skip
def test_a_budget_needs_prices(project, files, expected):
    assert found(project, files) == expected


@pytest.mark.parametrize(
    ("policy", "files", "expected"),
    [
        ({"models": ["openai:*"]}, {"w": one_agent(model="paid")}, []),
        ({"models": ["anthropic:*"]}, {"w": one_agent(model="paid")}, ["w budget agent"]),
        ({"models": ["anthropic:*"]}, {"w": wired("input -> agent1 -> agent2 -> output")}, ["w budget agent1"]),
        ({"hosts": ["*.example.com"]}, {"w": reading(feed="https://a.example.com:8443/f")}, []),
        ({"hosts": ["*.example.com"]}, {"w": reading(feed="https://a.example.com@b.example/f")}, ["w budget fetch"]),
        ({"hosts": []}, {"w": reading(git="git@example.com:a.git")}, ["w budget fetch"]),
        ({"budget": 1}, {"w": one_agent(UNPRICED), "schedules/s.yaml": schedule(budget=1)}, ["w budget model"]),
        ({"budget": 1}, {"w": one_agent({"budget": 2})}, ["w budget budget"]),
        ({"budget": 0.2}, {"w": one_agent(model="paid")}, []),
        ({"budget": 0.1}, {"w": one_agent(model="paid")}, ["w budget nodes"]),
        ({"budget": 0.1}, {"w": one_agent({"budget": 0.1}, model="paid")}, []),
        ({"budget": 0.6}, {"w": wired("input -> agent1 -> agent2 -> agent3 -> output", {"model": "paid"})}, []),
        ({"budget": 0.1}, {"w": mounting(), "child": one_agent(model="paid")}, ["child budget nodes"]),
        ({"budget": 0.1}, {"w": mounting(overrides={"agent": {"model": "paid"}}), "child": PLAIN}, ["w budget nodes"]),
        ({"budget": {"month": 6.2}}, {"w": one_agent(model="paid"), "schedules/s.yaml": schedule()}, []),
        ({"budget": {"month": 6.2}}, {"w": one_agent(model="paid"), "schedules/s.yaml": schedule(),
          "schedules/t.yaml": schedule(cron="@monthly")}, ["cronograph budget policy"]),
    ],
)  # fmt: skip
def test_policy(project, policy, files, expected):
    assert found(project, {"cronograph.yaml": lines(models=PRICES, policy=policy), **files}) == expected


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (lines(timezone="Mars/Olympus", models={"quick": "local"}), "timezone timezone"),
        (lines(timezone="UTC", models={"quick": "nobody:big"}), "unknown-model models"),
        (lines(timezone="UTC", models={"quick": "quick"}), "unknown-model models"),
        (lines(timezone="UTC", model={"quick": "local"}), "schema model"),
        ("models: [", "syntax models"),
    ],
)
def test_no_file_is_blamed_for_the_settings(project, settings, expected):
    files = {"w": one_agent({"budget": 1}, model="quick"), "schedules/s.yaml": lines(workflow="w", cron="@daily")}
    assert found(project, {"cronograph.yaml": settings, **files}) == [f"cronograph {expected}"]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_python_in_an_encoding_that_python_does_not_read_is_told_how_to_be_saved(project, encoding):
    write(project, {"w": calling("saved.py:f"), "workflows/saved.py": "def f(_): return 'café'".encode(encoding)})
    assert [finding["hint"] for finding in project.cli("lint --json", code=1)] == ["Save it as UTF-8."]
