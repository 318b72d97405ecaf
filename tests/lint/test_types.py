import pytest

from runner.language.repo import Repo
from runner.lint.linter import Linter
from tests.lint.samples import wired, write

OPEN = {
    "type": "object",
    "required": ["grade", "score"],
    "properties": {
        "grade": {"enum": ["relevant", "other"]},
        "score": {"type": "integer", "minimum": 0, "maximum": 10},
        "tags": {"type": "array", "items": {"enum": ["tea", "coffee"]}},
    },
}
CLOSED = OPEN | {"additionalProperties": False}
JUDGE = {"output_schema": CLOSED}
TYPO = {"text": "{{ value.grdae }}"}
NO_FIELD = "`value` has no field 'grdae'. Did you mean 'grade'?"
FEED = "<rss version='2.0'><channel><title>T</title><item><title>Tea is up</title><link>https://example.com/a</link>"
FEED += "<description>Prices rose.</description></item></channel></rss>"


def told(project, workflow, **others):
    write(project, {"w": workflow, "workflows/code.py": "def f(value): ...", **others})
    return [(one.severity, one.rule, f"{one.message} {one.hint}") for one in Linter(Repo(project.root)).check_all()]


def severities(project, workflow, **others):
    found = told(project, workflow, **others)
    assert {rule for _, rule, _ in found} <= {"type"}, found
    return " ".join(severity for severity, _, _ in found)


@pytest.mark.parametrize(
    ("text", "closed", "opened"),
    [
        ("{{ value.grade }} {{ value['score'] + 1 }} {{ value.tags[0] }}", "", ""),
        ("{{ value.grdae }}", "error", "warning"),
        ("{{ value['grdae'] }}", "error", "warning"),
        ("{{ nodes.agent.grdae }}", "error", "warning"),
        ("{{ value.reason }}", "error", ""),
        ("{{ value.grade.name }}", "error", "error"),
        ("{{ value.grdae | default('') }} {{ value.get('x') }} {{ value.y is defined }}", "", ""),
        ("{% if value.x is defined %}{{ value.x }}{% endif %}", "", ""),
        ("{{ value.x if 'x' in value else 0 }}", "", ""),
        ("{% if value is string %}{{ value.x }}{% endif %}", "", ""),
        ("{% if value.score > 3 %}{{ value.grdae }}{% endif %}", "warning", "warning"),
        ("{% for k, v in value.items() %}{{ v.x }}{% endfor %} {{ value.grade.upper() }}", "", ""),
        ("{% set value = {'x': 1} %}{{ value.x }}", "", ""),
        ("{% for tag in value.tags %}{{ tag == 'te' }}{% endfor %}", "error", "error"),
        ("{{ value.grade == 'relevent' }}", "error", "error"),
        ("{{ 'relevent' != value.grade }}", "error", "error"),
        ("{{ 'te' in value.tags }}", "error", "error"),
        ("{{ value.grade in ['other', 'retired'] }}", "warning", "warning"),
        ("{{ value.grade == 'retired' or value.grade == 'other' }}", "warning", "warning"),
        ("{{ value.grade | upper == 'OTHER' }} {{ 'rel' in value.grade }} {{ nodes.agent.grade == '' }}", "", ""),
    ],
)
def test_a_template_is_held_to_the_schema_of_a_reply(project, text, closed, opened):
    for schema, expected in ((CLOSED, closed), (OPEN, opened)):
        workflow = wired("input -> agent -> output", agent={"output_schema": schema}, output={"text": text})
        assert severities(project, workflow) == expected


@pytest.mark.parametrize(
    "between",
    [
        "agent -> join -> output",
        "agent -> guard; guard.allowed -> output",
        "agent -> router; router.left -> join; router.right -> join; join -> output",
        "agent -> grader; grader.revise -> agent.feedback; grader.pass -> output",
        "agent -> approval; approval.rejected -> agent.feedback; approval.approved -> output",
    ],
)
def test_a_type_flows_through_what_passes_the_value_on(project, between):
    assert told(project, wired(f"input -> agent; {between}", agent=JUDGE, output=TYPO)) == [("error", "type", NO_FIELD)]


def test_a_type_leaves_a_mount_as_its_overrides_make_it(project):
    child = wired("input -> agent -> output", agent=JUDGE)
    assert told(project, wired("input -> workflow -> output", output=TYPO), child=child) == [
        ("error", "type", NO_FIELD)
    ]
    other = {"overrides": {"agent": {"output_schema": {"type": "object"}}}}
    assert told(project, wired("input -> workflow -> output", workflow=other, output=TYPO)) == []


def test_an_override_may_narrow_an_enum_but_not_drop_a_field_in_use(project):
    child = wired("input -> agent -> output", agent=JUDGE, output={"text": "{{ value.grade == 'other' }}"})
    for properties, expected in (({"grade": {"const": "relevant"}}, "warning"), ({}, "error")):
        schema = {"type": "object", "additionalProperties": False, "properties": properties}
        parent = wired("input -> workflow -> output", workflow={"overrides": {"agent": {"output_schema": schema}}})
        assert severities(project, parent, child=child) == expected


def test_a_workflow_that_only_an_override_completes_is_no_error(project):
    child = wired("input -> agent -> output", output={"text": "{{ value.grade }}"})
    assert severities(project, wired("input -> workflow -> output"), child=child) == "error"
    assert (
        severities(project, wired("input -> workflow -> output", workflow={"overrides": {"agent": JUDGE}})) == "warning"
    )


def test_a_mistake_after_an_else_that_is_never_taken_is_no_error(project):
    edges = "input -> agent -> switch; switch.hit -> output2; switch.else -> output"
    cases = {"cases": {"hit": "value.score <= 10"}}
    assert severities(project, wired(edges, agent=JUDGE, switch=cases, output=TYPO)) == "warning"


def test_what_may_not_fail_a_run_is_no_error(project):
    assert severities(project, wired("input -> python -> output", output=TYPO)) == ""
    skipped = TYPO | {"on_error": "skip"}
    assert severities(project, wired("input -> agent -> output", agent=JUDGE, output=skipped)) == "warning"
    edited = "input -> approval; approval.approved -> output; approval.rejected -> output2"
    assert severities(project, wired(edited, input={"text": "{{ {'grade': 1} }}"}, output=TYPO)) == "warning"
    branched = "input -> agent -> switch; switch.hit -> output; switch.else -> output2"
    for case, expected in (("value.grdae is defined", ""), (False, "warning warning"), ("value.score > 1", "error")):
        assert (
            severities(project, wired(branched, agent=JUDGE, switch={"cases": {"hit": case}}, output=TYPO)) == expected
        )


def test_a_schema_is_followed_through_references_and_choices(project):
    schema = {"$defs": {"a": CLOSED, "b": {"$ref": "#/$defs/b"}}, "anyOf": [{"$ref": "#/$defs/a"}, {"type": "null"}]}
    top = {"inputs": {"one": schema, "endless": {"$defs": schema["$defs"], "$ref": "#/$defs/b"}}}
    workflow = wired("input -> output", top, output={"text": "{{ inputs.one.grdae }} {{ inputs.endless.x }}"})
    assert told(project, workflow) == [("error", "type", NO_FIELD.replace("value", "inputs.one"))]


@pytest.mark.parametrize(
    ("source", "by", "expected"),
    [
        ({"feed": "https://example.com/"}, "item.titel", "error"),
        ({"feed": "https://example.com/"}, "item.result.grdae", "error"),
        ({"feed": "https://example.com/"}, "item.result.score + item.sources | length", ""),
        ({"feed": "https://example.com/"}, "item.points | default(0)", ""),
        ({"json": "https://example.com/"}, "item.points + item.published_at", ""),
        ({"sql": "${DB}", "query": "select 1 as n"}, "item.row.n", ""),
        ({"git": "https://example.com/a.git"}, "item.author", ""),
    ],
)
def test_an_item_has_the_fields_of_its_source_and_those_that_it_gained(project, source, by, expected):
    edges = "fetch -> map -> agent -> join -> rank -> output"
    assert severities(project, wired(edges, fetch={"sources": [source]}, agent=JUDGE, rank={"by": by})) == expected


@pytest.mark.parametrize(
    ("schema", "expected"),
    [({"type": "array"}, ""), ({"type": "string"}, ""), ({}, ""), (CLOSED, "warning"), ({"type": "integer"}, "error")],
)
def test_a_map_needs_a_list_or_lines(project, schema, expected):
    workflow = wired("input -> agent -> map -> agent2 -> join -> output", agent={"output_schema": schema})
    assert severities(project, workflow) == expected


@pytest.mark.parametrize(
    ("given", "schema", "expected"),
    [
        ("{{ value.score }}", {"type": "number"}, ""),
        ("{{ value }}", {"type": "string"}, ""),
        ("{{ value.grade }}", {"enum": ["other", "third"]}, ""),
        ("{{ value.grade }}", {"type": "integer"}, "error"),
        ("About {{ value.score }}", {"type": "integer"}, "error"),
        ("{{ value }}", {"type": "array"}, "error"),
        ("{{ value.grade }}", {"enum": ["good", "bad"]}, "error"),
        ("{{ value }}", {"type": "object", "required": ["grades"]}, "error"),
        ({"n": "{{ value.grade }}"}, {"properties": {"n": {"type": "number"}}}, "error"),
        ("{{ value.tags }}", {"type": "array", "items": {"type": "number"}}, "warning"),
    ],
)
def test_what_a_mount_gives_must_fit_the_input(project, given, schema, expected):
    parent = wired("input -> agent -> workflow -> output", agent=JUDGE, workflow={"with": {"one": given}})
    assert severities(project, parent, child=wired("input -> output", {"inputs": {"one": schema}})) == expected


@pytest.mark.parametrize(
    ("first", "second", "dead"),
    [
        ("value.score >= 5", "value.score >= 8", True),
        ("value.score >= 8", "value.score >= 5", False),
        ("value.score < 2", "value.score > 10", True),
        ("value.grade != 'other'", "value.grade == 'relevant' and value.score > 2", True),
        ("value.grade in ['other', 'relevant']", "value.tags", True),
        ("value.tags | length > 1", "value.tags | length > 2", True),
        ("value.tags", "not value.tags", False),
        ("value.score > 4", "value.score > 4 or value.tags", False),
        (True, "value.tags", True),
    ],
)
def test_a_case_that_can_never_be_taken(project, first, second, dead):
    edges = "input -> agent -> switch; switch.a -> output; switch.b -> output2; switch.else -> output3"
    found = told(project, wired(edges, agent=JUDGE, switch={"cases": {"a": first, "b": second}}))
    assert [(severity, text[:31]) for severity, _, text in found] == [
        ("warning", "The case 'b' can never be taken")
    ] * dead


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("def f(value, limit): ...", "warning"),
        ("async def f(*values, limit): ...", "warning"),
        ("def f(): ...", ""),
        ("def f(nodes, text, /, limit=1, *more, inputs, **options): ...", ""),
        ("@fills_in\ndef f(value, limit): ...", ""),
        ("def f(value, limit): ...\nf = partial(f, limit=1)", ""),
    ],
)
def test_a_signature_is_read_and_never_imported(project, code, expected):
    files = {"workflows/code.py": f"raise SystemExit\n{code}"}
    assert severities(project, wired("input -> python -> output"), **files) == expected


@pytest.mark.long
def test_items_go_out_of_one_mount_and_into_another(project):
    files = {
        "workflows/feed.xml": FEED,
        "child": wired("fetch -> output", fetch={"sources": [{"feed": "feed.xml"}]}),
        "short": wired(
            "input -> summarise -> output",
            {"inputs": {"text": {"type": "array"}}},
            output={"text": "{{ value[0].summary }}"},
        ),
    }
    parent = wired("input -> workflow -> rank -> workflow2 -> output", workflow2={"uses": "short"})
    assert told(project, parent, **files) == []
    assert project.run(replies={})["answer"] == "Prices rose."
    assert severities(project, wired("input -> workflow -> rank -> output", rank={"by": "item.titel"})) == "error"
    assert severities(project, parent, child=wired("input -> agent -> output")) == "error"


@pytest.mark.parametrize(
    ("given", "asked"),
    [
        ("{{ {'mode': 'short'} }}", "value.mode == 'long'"),
        ("{{ 'short' if inputs.text else 'none' }}", "value == 'long'"),
        ("{{ ['short'] }}", "'long' in value"),
        ("{{ 3 }}", "nodes.settings == 0"),
    ],
)
def test_a_constant_that_serves_as_a_setting_is_no_enum(project, given, asked):
    nodes = {
        "settings": {"type": "input", "text": given},
        "out": {"type": "output", "text": "{% if " + asked + " %}Long{% else %}Short{% endif %}"},
    }
    assert severities(project, {"nodes": nodes, "edges": ["settings -> out"]}) == "warning"
    assert project.run()["answer"] == "Short"
