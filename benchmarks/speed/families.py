"""`lint` on one schedule file with 1,000 `for_each` entries.

The file has holidays and a budget. Each entry has its own inputs, labels, time, zone and target. Of the two
environments, one changes every entry's target.
"""

from benchmarks.speed.measuring import CRONOGRAPH, amount, in_turns, write_repo

WORKFLOW = """\
model: openai:gpt-4o-mini
inputs: {topic: {type: string}}
nodes: {request: {type: input, text: "{{ inputs.topic }}"}, draft: {type: agent}, answer: {type: output}}
edges: [request -> draft -> answer]
"""
SHARED = """\
workflow: digest
cron: "0 8 * * mon-fri"
timezone: Europe/Oslo
except: [{holidays: NO}, 2027-02-05]
budget: {month: 5}
"""
ENTRY = """\
  t{n}:
    inputs: {{topic: topic {n}}}
    labels: {{team: t{n}}}
    cron: "{minute} {hour} * * mon-fri"
    timezone: {zone}
    deliver: [{{notify: "${{SLACK_{n}}}"}}]
"""
ZONES = ("Europe/Oslo", "America/Chicago", "Asia/Tokyo", "Australia/Sydney")
STAGING = 'environments: {staging: {deliver: [{file: "{{ run.schedule }}.md"}]}}\n'


def figures(scratch):
    entries = "".join(ENTRY.format(n=n, minute=n % 60, hour=6 + n % 7, zone=ZONES[n % 4]) for n in range(1000))
    files = {"workflows/digest.yaml": WORKFLOW, "schedules/digest.yaml": f"{SHARED}for_each:\n{entries}"}
    staged = files | {
        "cronograph.yaml": "environments: {staging: {}, production: {}}\n",
        "schedules/digest.yaml": files["schedules/digest.yaml"] + STAGING,
    }
    repos = write_repo(scratch / "family", files), write_repo(scratch / "staged", staged)
    clean = "No problems in 1 workflow and 1,000 schedules"
    plain, two = in_turns(*((repo, [CRONOGRAPH, "lint"], clean) for repo in repos))
    yield amount("`lint`, 1,000 `for_each` entries", plain.seconds, " s", 2)
    yield amount("The same, in two environments", two.seconds, " s", 2)
