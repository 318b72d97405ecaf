from runner.core.times import parse_time
from runner.records.reading import Reading
from runner.records.run import Failure, RunRecord
from runner.sources.runs.spec import RunFilter

WHEN = "2027-01-04T06:00:00Z"


def test_a_run_becomes_an_item(read):
    record = RunRecord(
        id="r1",
        workflow="brief",
        schedule="morning",
        status="succeeded",
        finished=WHEN,
        answer="Good morning.",
        cost_usd=0.0012,
        input_tokens=100,
        output_tokens=20,
    )
    assert read({"runs": None}, past_runs=lambda *asked: [record]).items == [
        {"id": "r1", "title": "morning succeeded, $0.0012", "url": None, "source": "runs", "published": WHEN}
        | {"text": "Good morning.", "status": "succeeded", "schedule": "morning", "workflow": "brief"}
        | {"cost_usd": 0.0012, "tokens": 120}
    ]


def test_a_title_says_why_there_was_no_answer(read):
    records = [
        RunRecord(id="a", workflow="w", status="failed", cost_usd=None, error=Failure("n", "model", "No key.")),
        RunRecord(id="b", workflow="w", schedule="s", status="skipped", reason="overlap"),
    ]
    titles = [item["title"] for item in read({"runs": None}, past_runs=lambda *asked: records).items]
    assert titles == ["w failed, cost unknown: No key.", "s skipped, $0.00: overlap"]


def test_the_ledger_gets_the_filter_and_may_have_no_runs(read):
    asked, since = [], parse_time(WHEN)
    assert read({"runs": {"status": "failed"}}, since=since, past_runs=lambda *a: asked.append(a) or []) == Reading()
    assert asked == [(RunFilter(status=("failed",)), since, 1000)]
