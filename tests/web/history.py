"""A repo and a ledger with a made-up past, for tests, the benchmark and the screenshot."""

import itertools
import random
from datetime import timedelta

from runner.core.times import now
from runner.language.repo import Repo
from runner.ledger import deployment, tables, workers
from runner.runs.admission import Live
from runner.runs.pin import Pin

DIGEST = """
nodes:
  news: {type: fetch, sources: [{files: notes/*.md}]}
  each: {type: map}
  summarise: {type: agent, instructions: Summarise.}
  stories: {type: join}
  write: {type: agent, instructions: Write the brief.}
  review: {type: grader, criteria: Every claim has a link.}
  brief: {type: output}
edges:
  - news -> each -> summarise -> stories -> write -> review
  - review.revise -> write.feedback
  - review.pass -> brief
"""
ANNOUNCE = """
model: openai:gpt-4o-mini
nodes:
  facts: {type: input}
  draft: {type: agent, instructions: Write an announcement.}
  sign_off: {type: approval, message: "Publish this week's release notes?"}
  announcement: {type: output}
edges:
  - facts -> draft -> sign_off
  - sign_off.rejected -> draft.feedback
  - sign_off.approved -> announcement
"""
SCHEDULES = {
    "morning-brief": ("digest", "0 7 * * *", 5, "News, commits and spend, for the whole team."),
    "agent-papers": ("digest", "0 8 * * *", 1.5, "New papers on language-model agents."),
    "support-themes": ("digest", "0 17 * * *", 3, "What customers wrote about today."),
    "release-notes": ("announce", "0 15 * * fri", 1, "Drafted from the week's merges."),
}
SUBJECTS = ("Add the schedules", "Tighten the rubric", "Write the brief with a larger model", "Add two feeds")
BRIEF = """# {title}, {day}

## News

- **[Harbour line reopens](https://example.com/harbour)** (Example News)

  The line reopens on 9 March, after a month of work on its bridge.
- **[A faster way to rebuild indexes](https://example.com/indexes)** (Example Engineering)

  Sorting keys before the load cut a four-hour rebuild to twenty minutes.

## Latest commits

Recent work covers exports that retry, and a clearer sign-in page.
"""
SMALL, LARGE = "anthropic:claude-haiku-4-5", "anthropic:claude-sonnet-4-5"


def write_repo(project):
    """Gives its commits, oldest first."""
    project.write("cronograph.yaml", {"timezone": "Europe/Oslo", "policy": {"budget": {"month": 25}}})
    project.write("workflows/notes/one.md", "A note.")
    project.workflow(DIGEST, "digest")
    project.workflow(ANNOUNCE, "announce")
    for name, (workflow, cron, month, description) in SCHEDULES.items():
        schedule = {"description": description, "workflow": workflow, "cron": cron, "budget": {"month": month}}
        project.write(f"schedules/{name}.yaml", schedule)
    project.git("init", "-q", "-b", "main")
    project.git("add", "-A")
    for subject in SUBJECTS:
        project.git("commit", "-q", "--allow-empty", "-m", subject)
    return project.git("rev-list", "--reverse", "HEAD").split()


def apply(project, state):
    """Applies HEAD as a daemon would."""
    pin = Pin(project.git("rev-parse", "HEAD"), repository=str(project.root), committed=True)
    columns = {name: value for name, value in pin.columns().items() if name != "dirty"}
    with state.database.write() as connection:
        deployment.put(connection, **columns, applied=now() - timedelta(days=3))
        workers.note_alive(connection, "ops-1", 3600)
    return Live(Repo(project.root), pin, None)


def fill(state, live, commits, count=90, days=30, detailed=100):
    """Digests spread evenly over the days. At the third commit, morning-brief gets dearer. Gives the newest id."""
    dice, moment = random.Random(1), now()
    names = list(SCHEDULES)[:3]
    columns = {name: live.columns(name) for name in names}
    for first in range(0, count, 5000):
        rows = {table: [] for table in (tables.runs, tables.calls, tables.steps, tables.tool_calls, tables.outbox)}
        for number in range(first, min(first + 5000, count)):
            start = moment - timedelta(days=days * (count - number) / count)
            era = sum(number / count >= share for share in (0.3, 0.6, 0.88))
            status = dice.choices(("succeeded", "degraded", "empty", "failed"), (85, 6, 5, 4))[0]
            run = columns[names[number % 3]] | {"id": f"{dice.getrandbits(48):012x}", "commit": commits[era]}
            run |= {"status": "succeeded" if number >= count - 3 else status, "trigger": "schedule"}
            run |= {"due": start, "created": start, "started": start + timedelta(seconds=0.2)}
            large = era >= 2 and run["schedule"] == "morning-brief"
            _add(rows, run, dice, large=large, detailed=number >= count - detailed)
        with state.database.write() as connection:
            for table, some in rows.items():
                if some:
                    connection.execute(table.insert(), some)
    return run["id"]


def _add(rows, run, dice, *, large, detailed):
    status, clock, laps = run["status"], run["started"], itertools.count()
    path = [("news", "fetch"), ("each", "map"), *[("summarise", "agent")] * 2, ("stories", "join"), ("write", "agent")]
    path = path[:1] if status == "empty" else path
    path += [("review", "grader"), ("brief", "output")] if status in ("succeeded", "degraded") else []
    run |= {"known_cost_usd": 0, "input_tokens": 0, "output_tokens": 0, "answer": None, "error": None, "warnings": []}
    for node, kind in path:
        asks = kind in ("agent", "grader")
        key, seconds = f"{node}@{next(laps)}", dice.uniform(1, 4) if asks or kind == "fetch" else 0.01
        failed = status == "failed" and node == "write"
        port = None if failed or status == "empty" else "pass" if kind == "grader" else "out"
        step = {"key": key, "node": node, "kind": kind, "scope": "", "position": [0], "port": port, "failed": failed}
        step |= {"started": clock.timestamp(), "seconds": seconds, "shown": bool(port), "value": "The line reopens."}
        if detailed:
            step["decisions"] = ["pass"] * (kind == "grader")
            rows[tables.steps].append({"run_id": run["id"], "key": key, "step": step})
        if detailed and node == "write":
            call = {"node": node, "tool": "handbook", "args": {"query": "tone"}, "result": "Be brief."}
            call |= {"failed": False, "seconds": 0.1}
            rows[tables.tool_calls].append({"run_id": run["id"], "key": f"{key}:1:a", "call": call})
        if asks and not failed:
            dear = large and node != "summarise"
            tokens = dice.randint(5000, 7000), dice.randint(500, 800)
            usd = (tokens[0] + 5 * tokens[1]) * (4 if dear else 1) / 1e6
            call = {"run_id": run["id"], "key": f"{key}:0", "node": node, "model": LARGE if dear else SMALL}
            call |= {"schedule": run["schedule"], "workflows": "/digest/", "at": clock, "answered": True}
            call |= {"cost_usd": usd, "input_tokens": tokens[0], "output_tokens": tokens[1], "seconds": seconds}
            rows[tables.calls].append(call)
            for name, amount in zip(("known_cost_usd", "input_tokens", "output_tokens"), (usd, *tokens), strict=True):
                run[name] += amount
        clock += timedelta(seconds=seconds)
    if status == "failed":
        run["error"] = {"node": "write", "kind": "model", "message": "The provider answered 529 three times."}
    elif status != "empty":
        run["answer"] = BRIEF.format(title=run["schedule"].replace("-", " ").capitalize(), day=clock.date())
        run["warnings"] = [{"node": "news", "message": "One feed could not be read."}] * (status == "degraded")
        letter = {"key": run["id"], "run_id": run["id"], "target": "team-mail", "address": {}, "status": "sent"}
        rows[tables.outbox].append(letter | {"attempts": 1, "created": clock, "next_attempt": clock})
    rows[tables.runs].append(run | {"finished": clock, "brief": run["answer"]})


def waiting(state, live, candidate, message="Publish this week's release notes?", run_id="aaaa00000001"):
    """A run of release-notes that waits at its approval."""
    asked = now() - timedelta(hours=2)
    run = live.columns("release-notes") | {"id": run_id, "trigger": "manual", "created": asked, "started": asked}
    with state.database.write() as connection:
        connection.execute(tables.runs.insert(), run | {"status": "waiting"})
        for node, kind in (("facts", "input"), ("draft", "agent")):
            step = {"key": f"{node}@0", "node": node, "kind": kind, "scope": "", "position": [0], "shown": True}
            step |= {"value": candidate, "started": asked.timestamp(), "seconds": 2.0 * (kind == "agent")}
            connection.execute(tables.steps.insert(), {"run_id": run_id, "key": step["key"], "step": step})
    ask(state, run_id, candidate, message, asked)
    return run_id


def ask(state, run_id, candidate, message="Again?", asked=None):
    asked = asked or now()
    question = {"message": message, "candidate": candidate, "verdict": None}
    row = {"run_id": run_id, "key": "sign_off@0", "node": "sign_off", "question": question, "asked": asked}
    with state.database.write() as connection:
        connection.execute(tables.approvals.insert(), row | {"expires": asked + timedelta(days=3)})
        connection.execute(tables.runs.update().where(tables.runs.c.id == run_id).values(status="waiting"))
