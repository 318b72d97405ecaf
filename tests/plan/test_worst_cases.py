import pytest
from pytest import approx

CHILD, DAILY, SETTINGS = "workflows/child/workflow.yaml", "schedules/daily.yaml", "cronograph.yaml"
# Six calls, each tried three times, with 64,000 tokens in and 2,000 out.
RUN = 6 * 3 * 0.068


def worst(plan):
    daily = plan["schedules"]["daily"]
    amounts = plan["workflows"]["parent"]["worst_usd"], daily["worst_usd"], daily["worst_month_usd"]
    assert plan["worst_month_usd"] == daily["worst_month_usd"]
    return amounts


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (DAILY, "cron:", "retries: 2\ncron:", (RUN, 3 * RUN, 93 * RUN)),
        (DAILY, "cron:", "retries: 2\nbudget: 2\ncron:", (RUN, 2, 62)),
        (DAILY, "cron:", "budget: {day: 0.5}\ncron:", (RUN, RUN, 15.5)),
        (DAILY, "cron:", "budget: {month: 9}\ncron:", (RUN, RUN, 9)),
        (DAILY, "cron:", "enabled: false\ncron:", (RUN, RUN, 0)),
        (DAILY, "0 7 *", "*/30 * *", (RUN, RUN, (31 * 48 + 2) * RUN)),  # Oslo repeats an hour
        (DAILY, '"0 7 * * *"', '"*/30 * * * *"\ntimezone: Asia/Tokyo', (RUN, RUN, 31 * 48 * RUN)),
        (DAILY, "parent", "gone", (RUN, None, None)),
        ("workflows/parent.yaml", "nodes:", "budget: 1\nnodes:", (1, 1, 31)),
        (SETTINGS, "models:", "policy: {budget: {run: 1, month: 20}}\nmodels:", (1, 1, 20)),
        (SETTINGS, '"openai:mine",', '"openai:mine", fallback: [quick],', (1.5 * RUN, 1.5 * RUN, 46.5 * RUN)),
        (SETTINGS, '"openai:mine",', '"openai:mine", fallback: ["openai:unpriced"],', (None, None, None)),
        (SETTINGS, '"openai:mine",', '"openai:mine", batch: true,', (RUN, RUN, 31 * RUN)),
    ],
)
def test_what_counts(repo, path, old, new, expected):
    repo.edit(path, old, new)
    plan = repo.plan()
    assert worst(plan) == approx(expected)
    assert plan["before"]["worst_month_usd"] == approx(31 * RUN)


def test_a_batch_may_be_billed_and_then_made_live(repo):
    repo.edit(SETTINGS, '"openai:mine",', '"openai:mine", batch: true,')
    repo.edit(DAILY, "cron:", "deliver_by: 3h\ncron:")
    plan = repo.plan()
    assert worst(plan)[:2] == approx((RUN, RUN * 3.5 / 3))
    assert plan["schedules"]["daily"]["max_usd"] == approx(0.12)


def test_a_new_fallback_shows_although_no_ceiling_moves(repo):
    repo.edit(SETTINGS, '"openai:mine",', '"openai:mine", fallback: [quick],')
    comment = repo.markdown()
    assert r"That is as before.** The worst case, with every retry and fallback, is \$56.92 a month, up from" in comment
    assert r"| Schedule | `daily` | \$1.22 → \$1.84 | \$37.94 → \$56.92 |" in comment
    repo.edit(SETTINGS, "[quick]", '["openai:unpriced"]')
    assert "Its worst case is unknown, because a fallback has no known price." in repo.markdown()


def test_families_events_and_environments(repo):
    repo.edit(SETTINGS, "models:", "environments: {staging: {}}\nmodels:")
    repo.edit(DAILY, "cron:", "environments: {staging: {retries: 1}}\ncron:")
    repo.write("schedules/team.yaml", "workflow: parent\nevery: 1d\nfor_each: {a: {}, b: {retries: 3}}")
    repo.write("schedules/next.yaml", "workflow: parent\non: {after: daily}\nretries: 1")
    plan = repo.plan()
    assert plan["errors"] == []
    months = {name: one["worst_month_usd"] / (31 * RUN) for name, one in plan["schedules"].items()}
    assert months == approx({"daily": 1, "next": 2, "team.a": 1, "team.b": 4})
    assert plan["families"]["team"]["worst_month_usd"] == approx(5 * 31 * RUN)
    assert plan["environments"]["staging"]["worst_month_usd"] == approx(9 * 31 * RUN)
    assert r"| Schedule | `daily` in `staging` | \$1.22 → \$2.45 |" in repo.markdown()
