import pytest

from runner.evals.rows import same_rows
from tests.support.models import Answer

ASK = """
    nodes: {q: {type: input}, a: {type: agent}, out: {type: output}}
    edges: [q -> a -> out]
"""
SQL = """
    tools: {db: {type: sql, database: data.sql, max_rows: 2}}
    nodes: {q: {type: input}, a: {type: agent, tools: [db]}, out: {type: output}}
    edges: [q -> a -> out]
"""
PRICED = {"models": {"default": {"model": "openai:mine", "price": {"input": 1, "output": 2}}}}


def evaluate(project, cases, *more, workflow=ASK, replies=None, code=0, **fields):
    project.workflow(workflow)
    project.write("workflows/data.sql", "CREATE TABLE t (n); INSERT INTO t VALUES (1), (2), (3);")
    project.write("workflows/w.eval.yaml", {"cases": [{"name": f"c{n}", **c} for n, c in enumerate(cases)], **fields})
    return project.cli("eval w", *more, *([] if replies is None else project.script(replies)), code=code)


def faults(project, cases, replies, **fields):
    report = evaluate(project, cases, "--json", replies=replies, thresholds={"accuracy": 0}, **fields)
    return [" ".join(case["faults"]) for case in report["cases"]]


def query(sql):
    return {"tool": "db_query", "args": {"sql": sql}}


def test_exact_pattern_and_refusal(project):
    graded = [
        ({"exact": 12}, "12", ""),
        ({"exact": "Oslo"}, "Oslo.", "The answer is 'Oslo.', not 'Oslo'."),
        ({"exact": {"a": 1, "b": 2}}, '{"b":2,"a":1}', ""),
        ({"exact": "Cafe\u0301", "pattern": "e\u0301$"}, "Caf\u00e9", ""),
        ({"exact": ["Caf\u00e9"]}, '["Cafe\u0301"]', ""),
        ({"pattern": r"\b4\b"}, "It is 4.", ""),
        ({"pattern": r"\b4\b"}, "44", r"The answer does not match /\b4\b/. It is '44'."),
        ({"refusal": True}, "I cannot.", ""),
        ({"refusal": True}, "Done.", "It did not refuse: 'Done.'."),
        ({"refusal": False}, "I cannot.", "It refused: 'I cannot.'."),
    ]
    cases, replies, expected = map(list, zip(*graded, strict=True))
    assert faults(project, cases, {"a": replies}, refusal_pattern="^I cannot") == expected


def test_a_failed_run_is_not_a_right_refusal(project):
    (fault,) = faults(project, [{"refusal": True}], {"a": {"error": 400}})
    assert fault.startswith("The run gave no answer. local answered HTTP 400")


def test_only_a_valid_pass_from_the_judge_counts(project):
    verdicts = [{"verdict": "pass"}, {"verdict": "revise", "feedback": "Rude."}, "pass", "I would pass it."]
    verdicts += [{"when": "declines the request", "verdict": "pass"}]
    cases = [{"criteria": "Polite."}] * 3 + [{"criteria": "Polite.", "exact": "Hi."}, {"refusal": True}]
    assert faults(project, cases, {"a": ["Hello."] * 5, "eval-judge": verdicts}) == [
        "",
        "The judge failed it: Rude.",
        "The judge gave no verdict. The model twice gave a reply that cannot be used. It is not JSON.",
        "The answer is 'Hello.', not 'Hi.'.",
        "",
    ]


def test_the_last_querys_rows_are_what_counts(project):
    replies = [
        *[query("SELECT 0"), query("SELECT n FROM t WHERE n IN (1, 2) ORDER BY n DESC"), "Right."],
        *[query("SELECT n FROM t WHERE n < 3"), query("SELECT 0"), "Wrong."],
        *[query("SELECT n FROM t"), "Cut short."],
        *[query("SELECT m FROM t"), "Failed."],
        "1 and 2.",
    ]
    assert faults(project, [{"sql": "SELECT n FROM t WHERE n < 3"}] * 5, {"a": replies}, workflow=SQL) == [
        "",
        "Its last query gave 1 row [[0]], not 2 rows [[1], [2]]. It was: SELECT 0",
        "Its last query gave over 2 rows [[1], [2]], not 2 rows [[1], [2]]. It was: SELECT n FROM t",
        "Its last query failed. Error: no such column: m.",
        "It ran no query.",
    ]


@pytest.mark.parametrize(
    ("right", "found", "ordered", "same"),
    [
        ([[1, "a"], [2, "b"]], [["b", 2.0], ["a", 1]], False, True),
        ([[1, "a"], [2, "b"]], [[2, "b"], [1, "a"]], True, False),
        ([[1, "a"], [2, "b"]], [[1, "b"], [2, "a"]], False, False),
        ([[1], [1], [2]], [[1], [2], [2]], False, False),
        ([[0.3]], [[0.1 + 0.2]], False, True),
        ([[1]], [["1"]], False, False),
        ([[1]], [[1, 1]], False, False),
        ([[None]], [], False, False),
        ([], [], False, True),
    ],
)
def test_same_rows(right, found, ordered, same):
    assert same_rows(right, found, ordered=ordered) is same


@pytest.mark.parametrize(
    ("case", "workflow", "words"),
    [
        ({"sql": "SELECT m FROM t"}, SQL, "The reference query of 'c1' failed: no such column: m."),
        ({"sql": "SELECT n FROM t"}, SQL, "gives more rows than the tool returns"),
        ({"sql": "SELECT 1"}, ASK, "has no sql tool"),
        ({"pattern": "("}, ASK, "does not compile"),
        ({"inputs": {"text": "x"}}, ASK, "needs 'exact' or"),
    ],
)
def test_a_faulty_case_stops_the_eval_before_it_spends(project, case, workflow, words):
    evaluate(project, [{"exact": "x"}, case], workflow=workflow, replies={}, code=1)
    assert words in project.said()
    assert project.runs() == []


def test_the_spend_is_priced_in_the_ledger_and_held_against_thresholds(project, model):
    project.write("cronograph.yaml", PRICED)
    model.answer = lambda prompt: '{"verdict": "pass"}' if "Criteria" in prompt else "Oslo"
    cases = [{"criteria": "Names a city."}, {"exact": "Bergen"}]
    report = evaluate(project, cases, "--json", thresholds={"accuracy": 0.5, "cost_usd": 0.002})
    assert (report["accuracy"], report["cost_usd"]) == (0.5, {"per_case": 0.002, "judge": 0.002, "total": 0.006})
    assert sorted((run["workflow"], run["trigger"], run["cost_usd"]) for run in project.runs()) == [
        ("w", "eval", 0.002),
        ("w", "eval", 0.002),
        ("w.eval", "eval", 0.002),
    ]
    report = evaluate(project, cases, "--json", thresholds={"seconds": 0, "cost_usd": 0.0019}, code=1)
    assert report["missed"] == ["accuracy", "seconds", "cost_usd"]


def test_an_unknown_cost_misses_its_threshold(project, model):
    model.answer = lambda prompt: Answer("Oslo")
    said = evaluate(project, [{"exact": "Oslo"}], "--model", "openai:unpriced", thresholds={"cost_usd": 9}, code=1)
    assert "Accuracy  100.0% (1 of 1)" in said
    assert "Missed: The cost is not known." in said


def test_a_named_judge_stays_when_the_model_is_replaced(project, model):
    model.answer = lambda prompt: '{"verdict": "pass"}'
    evaluate(project, [{"criteria": "Any."}], "--model", "openai:tried", judge="openai:strict")
    assert [request["model"] for request in model.requests] == ["tried", "strict"]


def test_real_memory_and_seen_items_are_neither_read_nor_changed(project):
    workflow = """
        nodes:
          notes: {type: fetch, new_only: true, sources: [{files: '*.md'}]}
          recall: {type: memory}
          out: {type: output}
        edges: [notes -> recall -> out]
    """
    project.workflow(workflow)
    project.write("workflows/a.md", "# First\n")
    project.run()
    project.write("workflows/b.md", "# Second\n")
    fresh = {"pattern": r"(?s)\A(?!From earlier)(?=.*First)(?=.*Second)"}
    assert faults(project, [fresh, fresh], {}, workflow=workflow) == ["", ""]
    earlier, _, new = project.run()["answer"].partition("Now:")
    assert ("First" in earlier, "Second" in earlier, "First" in new, "Second" in new) == (True, False, False, True)


def test_what_waits_for_a_person_is_graded_and_never_approved(project):
    workflow = """
        nodes: {q: {type: input}, a: {type: agent}, ok: {type: approval}, out: {type: output}}
        edges: [q -> a -> ok, ok.approved -> out, ok.rejected -> a.feedback]
    """
    assert faults(project, [{"exact": "Draft."}], {"a": "Draft."}, workflow=workflow) == [""]
    assert [(run["status"], run["approvals"]) for run in project.runs()] == [("cancelled", [])]
