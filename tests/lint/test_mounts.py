import pytest

from tests.lint.samples import found, lines, mounting, one_agent, wired

ROUTED = wired("input -> router; router.left -> agent -> output; router.right -> output2")
TOPIC = one_agent({"inputs": {"topic": {"type": "string"}}})


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"w": mounting("gone")}, ["w unknown-workflow workflow"]),
        ({"w": mounting("w")}, ["w mount-cycle workflow"]),
        ({"w": mounting("w", overrides={"output": {"text": "a"}})}, ["w mount-cycle workflow"]),
        (
            {"a": mounting("b"), "b": mounting("c"), "c": mounting("b"), "d": mounting("a", {"budget": 1})},
            ["b mount-cycle workflow", "c mount-cycle workflow"],
        ),
        ({"a": wired("input -> workflow1 -> workflow2 -> output", workflow2={"uses": "b"}), "b": mounting(),
          "child": one_agent()}, []),
        ({"w": mounting(), "child": TOPIC}, ["w inputs workflow"]),
        ({"w": mounting(**{"with": {"topic": "{{ value }}"}}), "child": TOPIC}, []),
        ({"w": mounting(**{"with": {"topic": 3}}), "child": TOPIC}, ["w inputs workflow"]),
        ({"w": mounting(**{"with": {"topik": "a"}}), "child": TOPIC}, ["w inputs workflow"]),
        ({"w": mounting(**{"with": {"topic": "{{ inputs.topic }}"}}), "child": TOPIC}, ["w template workflow"]),
    ],
)  # fmt: skip
def test_mounts(project, files, expected):
    assert found(project, files) == expected


def overriding(node, field, value, top=""):
    text = f"\n    type: workflow\n    uses: child\n    overrides:\n      {node}:\n        {field}: {value}"
    return top + mounting().replace('{"type": "workflow", "uses": "child"}', text)


@pytest.mark.parametrize(
    ("node", "field", "value", "expected"),
    [
        ("agent", "max_tokens", "100", []),
        ("agent", "prompt", "'{{ nodes.router }}'", []),
        ("nobody", "max_tokens", "100", ["unknown-node nobody"]),
        ("agent", "type", "join", ["schema type"]),
        ("agent", "max_token", "100", ["schema max_token"]),
        ("agent", "max_tokens", "many", ["schema max_tokens"]),
        ("agent", "model", "nope", ["unknown-model model"]),
        ("agent", "tools", "[nope]", ["unknown-tool tools"]),
        ("agent", "prompt", "'{{ nodes.workflow }}'", ["template prompt"]),
        ("agent", "skills", "[gone.md]", ["missing-file skills"]),
        ("agent", "instructions", "sk-" + "a" * 30, ["secret instructions"]),
        ("router", "branches", "{left: a}", ["unknown-port overrides"]),
        ("router", "branches", "{left: a, right: b, middle: c}", ["dead-end router"]),
    ],
)
def test_the_copy_is_linted_and_the_override_is_blamed(project, node, field, value, expected):
    assert found(project, {"w": overriding(node, field, value), "child": ROUTED}) == [f"w {one}" for one in expected]


def test_a_copy_that_cannot_be_drawn_is_the_only_finding_of_its_file(project):
    parent = overriding("agent", "max_tokens", "many", top="model: nope\n")
    assert found(project, {"w": parent, "child": ROUTED}) == ["w schema max_tokens"]
    assert found(project, {"w": f"{parent}  - input -> nobody\n"}) == ["w schema max_tokens"]


@pytest.mark.parametrize(
    ("child", "expected"),
    [
        ("nodes: [", "syntax nodes"),
        (one_agent(colour="red"), "schema agent"),
        (wired("input -> agent"), "no-output nodes"),
        (one_agent(skills=["gone.md"]), "missing-file agent"),
        (one_agent(model="nope"), "unknown-model agent"),
        (wired("input -> agent -> workflow -> output", workflow={"uses": "gone"}), "unknown-workflow workflow"),
    ],
)
def test_no_file_is_blamed_for_one_that_it_refers_to(project, child, expected):
    files = {
        "child": child,
        "w": mounting(top={"budget": 1}, overrides={"agent": {"max_tokens": 5}}),
        "workflows/w.tests.yaml": "- {name: a, replies: {workflow/nobody: a}, expect: {status: succeeded}}",
        "schedules/s.yaml": lines(workflow="child", every="1h", budget=1),
        "cronograph.yaml": lines(policy={"budget": {"run": 1, "month": 1}}),
    }
    assert found(project, files) == [f"child {expected}"]


def test_an_override_adds_its_own_mistake_to_none_of_the_childs(project):
    files = {"w": overriding("agent", "model", "nope"), "child": one_agent(skills=["gone.md"])}
    assert found(project, files) == ["child missing-file agent", "w unknown-model model"]


def test_a_path_is_relative_to_the_file_that_spells_it_at_any_depth(project):
    nested = {"workflow": {"overrides": {"agent": {"skills": ["tone.md"]}}}}
    files = {
        "workflows/w/workflow.yaml": mounting("middle", overrides=nested),
        "workflows/middle/workflow.yaml": mounting(),
        "workflows/middle/tone.md": "Not this one.",
        "workflows/child/workflow.yaml": one_agent(),
    }
    assert found(project, files) == ["w/workflow missing-file workflow"]
    assert found(project, {"workflows/w/tone.md": "Speak softly."}) == []
    assert (
        project.run("a", replies={"workflow/workflow/agent": [{"when": "softly", "text": "Hush."}]})["answer"]
        == "Hush."
    )


@pytest.mark.long
def test_a_chain_of_mounts_is_deeper_than_the_stack_and_each_link_doubles(project):
    twice = "input -> workflow1 -> workflow2 -> output"
    files = {"w0": one_agent(), "cronograph.yaml": lines(policy={"budget": 1})}
    for depth in range(1, 400):
        mounts = {f"workflow{n}": {"uses": f"w{depth - 1}", "overrides": {"output": {"text": str(n)}}} for n in (1, 2)}
        files[f"w{depth}"] = wired(twice, **mounts)
    assert found(project, files) == []


def test_copies_have_a_limit(project):
    child = wired(" -> ".join(["input", *(f"join{n}" for n in range(200)), "output"]))
    mounts = {f"workflow{n}": {"overrides": {"output": {"text": str(n)}}} for n in range(50)}
    parent = wired(" -> ".join(["input", *mounts, "output"]), **mounts)
    assert found(project, {"child": child, "w": parent}) == ["w limit nodes"]
