from datetime import UTC, datetime

import pytest
from pytest import approx

from runner.cli.commands import plan as command

CHILD = "workflows/child/workflow.yaml"


def ceilings(repo):
    plan = repo.plan()
    parent, daily = plan["workflows"]["parent"], plan["schedules"]["daily"]
    return parent["max_calls"], parent["max_usd"], daily["max_month_usd"], plan["max_month_usd"]


def test_a_schedule_shows_its_times_and_ceilings_before_and_after(repo, monkeypatch):
    monkeypatch.setattr(command, "now", lambda: datetime(2027, 3, 26, 12, tzinfo=UTC))
    repo.edit("schedules/daily.yaml", "0 7 * * *", "30 6 * * mon-fri")
    repo.edit(CHILD, "max_attempts: 2", "max_attempts: 4")
    daily = repo.plan()["schedules"]["daily"]
    assert daily["before"] == {
        "workflow": "parent",
        "when": "At 07:00 every day (Europe/Oslo)",
        "next": ["2027-03-27T06:00:00Z", "2027-03-28T05:00:00Z", "2027-03-29T05:00:00Z"],
        "max_calls": 6,
        "max_usd": approx(0.12),
        "worst_usd": approx(1.224),
        "max_month_runs": 31,
        "max_month_calls": 186,
        "max_month_usd": approx(3.72),
        "worst_month_usd": approx(37.944),
    }
    assert repo.cli("plan --base HEAD").partition("\n")[2] == (
        """All schedules together can cost at most $5.52 a month, up from $3.72.
The worst case, with every retry and fallback, is $56.30 a month, up from $37.94.

Schedule  Change   Runs a month  Most calls a month  Most cost a run  Most cost a month
daily     changed  31 → 23       186 → 276           $0.12 → $0.24    $3.72 → $5.52

Workflow  Change    Most calls a run  Most cost a run
child     changed   6 → 12            $0.12 → $0.24
parent    affected  6 → 12            $0.12 → $0.24

Worst case of  Name    A run          A month
Schedule       daily   $1.22 → $2.45  $37.94 → $56.30
Workflow       child   $1.22 → $2.45
Workflow       parent  $1.22 → $2.45

Schedule daily: changed
  It runs parent, which this change alters.
  Before: At 07:00 every day (Europe/Oslo). Next: Sat 27 Mar 2027 07:00 CET; Sun 28 Mar 2027 07:00 CEST; \
Mon 29 Mar 2027 07:00 CEST.
  After: At 06:30 on Monday through Friday (Europe/Oslo). Next: Mon 29 Mar 2027 06:30 CEST; \
Tue 30 Mar 2027 06:30 CEST; Wed 31 Mar 2027 06:30 CEST.
  Changed cron: 0 7 * * * → 30 6 * * mon-fri

Workflow child: changed
  Changed nodes.g.max_attempts: 2 → 4

Workflow parent: affected
  It mounts child, which this change alters.

The worst case adds retries, fallbacks and the dearest text to a ceiling. \
Prices are today's, and a month is the worst 31 days.
"""
    )


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (CHILD, "nodes:", "budget: 0.1\nnodes:", (6, 0.1, 3.1, 3.1)),
        ("schedules/daily.yaml", "cron:", "budget: {day: 0.05}\ncron:", (6, 0.12, 1.55, 1.55)),
        ("schedules/daily.yaml", "cron:", "enabled: false\ncron:", (6, 0.12, 0, 0)),
        ("schedules/daily.yaml", 'cron: "0 7 * * *"', "every: 12h", (6, 0.12, 7.44, 7.44)),
        ("schedules/daily.yaml", "0 7", "0 77", (6, 0.12, None, None)),
        ("schedules/daily.yaml", "cron:", "timezone: Mars/Olympus\ncron:", (6, 0.12, 3.72, 3.72)),
        ("schedules/daily.yaml", "parent", "gone", (6, 0.12, None, None)),
        ("cronograph.yaml", "models:", "policy: {budget: {run: 0.05, month: 1}}\nmodels:", (6, 0.05, 1, 1)),
        ("cronograph.yaml", ", price: {input: 1, output: 2}", "", (6, None, None, None)),
        (CHILD, "nodes:", "model: openai:unpriced\nbudget: 0.1\nnodes:", (6, None, None, None)),
        ("workflows/parent.yaml", "uses: child", "uses: parent", (None, None, None, None)),
    ],
)
def test_budgets_cap_the_ceiling_and_what_is_unknown_is_null(repo, path, old, new, expected):
    repo.edit(path, old, new)
    assert ceilings(repo) == approx(expected)


def test_a_policy_excess_is_a_listed_error_and_the_plan_says_what_the_cap_hides(repo):
    repo.edit("cronograph.yaml", "models:", "policy: {budget: {month: 1}}\nmodels:")
    repo.write("schedules/second.yaml", "workflow: other\nevery: 1h")
    assert [(error["path"], error["rule"]) for error in repo.plan()["errors"]] == [("cronograph.yaml", "budget")]
    assert repo.plan()["max_month_usd"] == 1
    assert "A month could need $3.72. A budget stops it at $1.00." in repo.cli("plan --base HEAD")


def test_the_typical_cost_is_the_median_of_runs_that_answered(repo):
    assert repo.plan()["workflows"]["other"]["typical_usd"] is None
    assert not repo.home.exists()
    for tokens in (1000, 2000, 9000):
        repo.run("Hi", name="other", replies={"m": [{"text": "Yes.", "usage": {"input_tokens": tokens}}]})
    repo.run("Hi", name="other", replies={"m": [{"error": 400}]}, code=1)
    repo.edit("workflows/other.yaml", "quick", "default")
    assert repo.plan()["workflows"]["other"]["typical_usd"] == approx(0.001)
    assert r"| `other` | changed | 1 | \$0.01 → \$0.02 | \$0.001 (3 runs) |" in repo.markdown()


def test_a_ledger_that_cannot_be_read_is_a_note(repo):
    repo.home.mkdir()
    (repo.home / "ledger.db").write_text("This is no database." * 100)
    assert repo.plan()["notes"] == [
        "Typical costs are left out, because the ledger was not read: file is not a database."
    ]
    (repo.home / "ledger.db").write_text("")
    assert repo.plan()["notes"][0].endswith("it has been emptied to 0 bytes.")
