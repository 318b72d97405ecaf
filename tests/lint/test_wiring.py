import pytest

from tests.lint.samples import found, wired

LOOP = "input -> agent -> grader; grader.revise -> agent.feedback; grader.pass -> output"
FORK = "input -> router; router.left -> agent1 -> join; router.right -> agent2 -> join"
JUDGED = "join -> grader; grader.pass -> output"


@pytest.mark.parametrize(
    "edges",
    [
        "input -> output",
        "fetch -> output",
        "fetch1 -> join; fetch2 -> join; input -> fetch3 -> join -> output; fetch1.empty -> output2",
        LOOP,
        f"{LOOP}; grader.exhausted -> output2",
        f"{FORK}; {JUDGED}; grader.revise -> router.feedback",
        "input -> grader; grader.pass -> output; grader.revise -> agent -> output2",
        "input -> guard; guard.allowed -> output",
        "fetch -> rank1 -> map -> agent -> join -> rank2 -> output",
        "fetch -> switch; switch.hit -> rank -> output; switch.else -> output2",
        "input -> python -> switch; switch.hit -> rank -> output; switch.else -> output2",
        "input -> map -> agent -> join -> output; input -> join",
        "input -> map1 -> agent1 -> join -> output; input -> map2 -> agent2 -> join",
        f"input -> supervisor -> agent1 -> join; supervisor -> agent2 -> join; {JUDGED};"
        "grader.revise -> supervisor.feedback",
        "input -> planner; planner.step -> switch; switch.hit -> planner.next; switch.else -> agent -> planner.next;"
        "planner.done -> output",
    ],
)
def test_a_drawable_graph_is_clean(project, edges):
    assert found(project, {"w": wired(edges), "workflows/code.py": "def f(value): ..."}) == []


@pytest.mark.parametrize(
    ("edges", "fields", "expected"),
    [
        ("input -> agent; agent -> output", {"agent": None}, ["unknown-node input -> agent"]),
        ("input -> agent; agent -> output", {"input": None, "output": None}, [
            "unknown-node input -> agent", "unknown-node agent -> output"]),
        ("input -> supervisor -> agent -> join -> output", {"supervisor": {"fallback": "join"}}, [
            "unknown-node supervisor"]),
        (f"{FORK}; join -> output", {"router": {"fallback": "middle"}}, ["unknown-port router"]),
        ("input.text -> output", {}, ["unknown-port input.text -> output"]),
        ("input -> output.feedback", {}, ["unknown-port input -> output.feedback"]),
        ("input -> output; output -> agent", {}, ["unknown-port output -> agent"]),
        ("fetch -> input; input -> output", {}, ["unknown-port fetch -> input"]),
        ("input -> grader -> output", {}, ["unknown-port input -> grader -> output"]),
        ("input -> agent -> output; input -> agent.feedback", {}, ["port-type input -> agent.feedback"]),
        ("input -> agent -> grader; grader.pass -> output; grader.revise -> join; join -> agent.feedback", {}, [
            "port-type join -> agent.feedback"]),
        (f"{LOOP}; grader.exhausted -> agent.feedback", {}, ["port-type grader.exhausted -> agent.feedback"]),
        ("input -> rank; rank -> output", {}, ["port-type input -> rank"]),
        ("fetch -> output; fetch.empty -> rank; rank -> output2", {}, ["port-type fetch.empty -> rank"]),
        ("fetch1 -> join; fetch2 -> join; join -> rank; rank -> output", {}, ["port-type join -> rank"]),
        ("input -> map -> agent -> join; join -> rank; rank -> output", {}, ["port-type join -> rank"]),
        ("fetch -> map -> agent -> join; join -> rank; rank -> output", {"join": {"title": "All"}}, [
            "port-type join -> rank"]),
        ("input -> map; map -> join; join -> output", {}, ["port-type map -> join"]),
        ("input -> supervisor; supervisor -> output", {}, ["port-type supervisor -> output"]),
        ("input -> join -> output; input.out -> join.in", {}, ["duplicate-edge input.out -> join.in"]),
        (f"{LOOP}; grader.revise -> agent.feedback", {}, ["duplicate-edge grader.revise -> agent.feedback"]),
        ("fetch1 -> output; fetch2 -> output; fetch3 -> output", {}, ["port-capacity fetch2 -> output"]),
        ("input -> switch; switch.hit -> output; switch.else -> output", {}, ["port-capacity switch.else -> output"]),
        ("agent -> output", {}, ["no-start nodes"]),
        ("agent -> fetch -> output", {}, ["no-start nodes"]),
        ("input -> agent", {}, ["no-output nodes"]),
        ("input -> output", {"agent": {}, "output2": {}}, ["unreachable agent", "unreachable output2"]),
        ("input -> output; agent2 -> output2; agent1 -> agent2", {}, ["unreachable agent1"]),
        ("input -> output; agent1 -> agent2 -> agent1", {}, ["unreachable agent1"]),
        ("input -> output; input -> agent", {}, ["dead-end agent"]),
        ("input -> switch; switch.hit -> output", {}, ["dead-end switch"]),
        ("input -> grader; grader.pass -> output", {}, ["dead-end grader"]),
        ("input -> approval; approval.approved -> output", {}, ["dead-end approval"]),
        ("input -> guard; guard.allowed -> output", {"guard": {"rules": {"ip": "block"}}}, ["dead-end guard"]),
        ("fetch.empty -> output", {}, ["dead-end fetch"]),
        ("input -> planner; planner.step -> output; planner.done -> output2", {}, ["dead-end planner"]),
        ("input -> join -> output; join -> join", {}, ["cycle join -> join"]),
        ("agent -> join; input -> join -> output; join -> agent", {}, ["cycle join -> agent"]),
        ("input -> join -> agent -> grader; grader.revise -> join; grader.pass -> output", {}, [
            "cycle grader.revise -> join"]),
        ("join2 -> join1; input -> join1; join1 -> agent1 -> join2; join1 -> agent2 -> join2; join2 -> output", {}, [
            "cycle join1 -> agent1 -> join2"]),
        ("input -> join -> router; router.left -> switch; switch.hit -> output; router.right -> join;"
         "switch.else -> join", {}, ["cycle router.right -> join", "cycle switch.else -> join"]),
        (f"{FORK}; {JUDGED}; grader.revise -> agent1.feedback", {}, ["loop-shape grader.revise -> agent1.feedback"]),
        (f"input -> agent -> join; fetch -> join; {JUDGED}; grader.revise -> agent.feedback", {}, [
            "loop-shape grader.revise -> agent.feedback"]),
        (f"{LOOP}; agent -> output2", {}, ["loop-shape agent -> output2"]),
        (f"{LOOP}; grader.revise -> output2", {}, ["loop-shape grader.revise -> output2"]),
        (f"input -> agent -> join; agent -> switch; switch.else -> join; switch.hit -> output2; {JUDGED};"
         "grader.revise -> agent.feedback", {}, ["loop-shape switch.hit -> output2"]),
        ("input -> planner; planner.step -> join; planner.done -> join; join -> planner.next; input -> output", {}, [
            "loop-shape join -> planner.next"]),
        ("input -> map -> agent -> output", {}, ["fan-out map"]),
        ("input -> map -> agent -> join -> output; agent -> output2", {}, ["fan-out map"]),
        ("input -> map -> agent1 -> join -> output; map -> agent2 -> join", {}, ["fan-out map"]),
        ("input -> supervisor -> agent1 -> join1 -> output1; supervisor -> agent2 -> join2 -> output2", {}, [
            "fan-out supervisor"]),
        (f"input -> map -> agent -> join; {JUDGED}; grader.revise -> agent.feedback", {}, ["fan-out map"]),
    ],
)  # fmt: skip
def test_a_wiring_mistake_is_reported_once_at_its_line(project, edges, fields, expected):
    assert found(project, {"w": wired(edges, **fields)}) == [f"w {one}" for one in expected]


def test_the_mistakes_of_a_file_come_up_one_rule_at_a_time_and_then_all_together(project):
    mistakes = [
        ("syntax", "edges:\n", "edges:\n  - input to agent\n"),
        ("duplicate-key", "nodes:\n", "x-a: 1\nx-a: 2\nnodes:\n"),
        ("schema", "nodes:\n", "colour: red\nnodes:\n"),
        ("unknown-node", "edges:\n", "edges:\n  - input -> nobody\n"),
        ("unknown-port", "edges:\n", "edges:\n  - input.side -> agent\n"),
        ("port-type", "edges:\n", "edges:\n  - input -> agent.feedback\n"),
        ("duplicate-edge", "edges:\n", "edges:\n  - input -> agent\n"),
        ("port-capacity", "edges:\n", "edges:\n  - input -> output\n"),
        ("unreachable", "nodes:\n", "nodes:\n  spare: {type: output}\n"),
    ]
    for first in range(len(mistakes) + 1):
        text = wired(LOOP, agent={"skills": ["gone.md"], "model": "nope", "tools": ["none"]})
        for _, old, new in mistakes[first:]:
            text = text.replace(old, new)
        expected = [rule for rule, _, _ in mistakes[first : first + 1]]
        rules = [one.split()[1] for one in found(project, {"w": text})]
        assert rules == (expected or ["missing-file", "unknown-model", "unknown-tool"])
