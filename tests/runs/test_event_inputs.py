"""`schedules trigger --input` and `--event`, and the slots of a schedule that also takes events."""

import pytest

HOOK = {"workflow": "w", "on": {"webhook": {"secret": "${KEY}"}}, "max_runs": {"day": 5}}
WORKFLOW = """
    inputs: {title: {type: string}, count: {type: integer, default: 1}}
    nodes: {q: {type: input, text: "{{ inputs.title }} x{{ inputs.count }}"}, out: {type: output}}
    edges: [q -> out]
"""


@pytest.fixture
def event(project):
    project.workflow(WORKFLOW)
    project.write("schedules/s.yaml", HOOK | {"inputs": {"title": "{{ event.title }}", "count": "{{ event.n }}"}})
    return lambda content: ["--event", str(project.write("event.json", content))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_event_file_fills_the_templates_and_an_input_goes_over_them(project, event, encoding):
    flags = event('{"title": "Blå {{ 1 }}", "n": 2}'.encode(encoding))
    assert project.cli("schedules trigger s --json", *flags)["answer"] == "Blå {{ 1 }} x2"
    assert project.cli("schedules trigger s --json --input count=7", *flags)["answer"] == "Blå {{ 1 }} x7"


def test_inputs_alone_stand_in_for_an_event(project, event):
    record = project.cli("schedules trigger s --json --input title=12 --input count=3")
    assert (record["trigger"], record["inputs"]) == ("manual", {"title": "12", "count": 3})
    assert project.cli("schedules trigger s --json --input title=T")["answer"] == "T x1"


@pytest.mark.parametrize(
    ("content", "flags", "said"),
    [
        (None, "", "'title' is made from an event, and this run has none"),
        ("title: yaml", "", "The event is not JSON"),
        ("{}", "", "'title' cannot be made from this event"),
        ('{"title": "T", "n": "two"}', "", "The input 'count' of 'w' is wrong"),
        ('{"title": "T", "n": 2}', "--input cont=1", "Did you mean 'count'?"),
        pytest.param(f'"{"x" * 1_000_000}"', "", "over 1,000,000 bytes", id="large"),
    ],
)
def test_what_does_not_fit_is_refused_with_no_run(project, event, content, flags, said):
    project.cli(f"schedules trigger s {flags}", *(event(content) if content else []), code=2)
    assert said in project.said()
    assert project.runs() == []


def test_with_no_on_braces_stay_text(project, event):
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1h", "inputs": {"title": "{{ event.title"}})
    assert project.cli("schedules trigger s --json")["answer"] == "{{ event.title x1"
    project.cli("schedules trigger s", *event("{}"), code=2)
    assert "has no `on`" in project.said()


@pytest.mark.long
def test_a_slot_takes_a_default_in_place_of_the_event_and_fails_aloud_with_none(rig):
    rig.project.workflow(WORKFLOW)
    rig.schedule(**HOOK, inputs={"title": "{{ event.title | default('Routine') }}", "count": "{{ event.n }}"})
    rig.schedule("bare", **HOOK, inputs={"title": "{{ event.title }}"})
    rig.deploy()
    rig.reach("01:00")
    assert [run["answer"] for run in rig.runs()] == ["Routine x1"]
    assert (rig.slots("bare"), rig.alerts()) == (["01:00 failed"], [("failure", "bare failed")])
