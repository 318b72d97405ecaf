import re

import pytest
from markdown_it import MarkdownIt

from tests.support import graphs

HOSTILE = "@everyone #12 <img src=x> [a](https://evil.example) ``` | `` </details>"
TOKEN = "sk-" + "a1B2" * 8


def outside_code(markdown):
    """All that GitHub would read as prose or as HTML."""
    blocks = MarkdownIt("commonmark").enable("table").parse(markdown)
    tokens = [token for block in blocks for token in block.children or [block]]
    assert not {token.type for token in tokens} & {"link_open", "image", "html_inline"}
    html = "".join(token.content for token in tokens if token.type == "html_block")
    assert re.fullmatch(r"(<details><summary>[\w ,]+</summary>\n</details>\n)*", html)
    return " ".join(token.content for token in tokens if token.type == "text")


def test_the_comment_leads_with_cost_and_risk_then_shows_the_change(repo):
    repo.write("workflows/child/tone.md", "Be thorough.")
    repo.edit("schedules/daily.yaml", "cron:", "deliver: [{notify: '${MAIL}'}]\ncron:")
    lines = [line for line in repo.markdown().splitlines() if line]
    assert lines[:5] == [
        "## Cronograph plan",
        "1 workflow changed, 1 affected; 1 schedule changed. "
        r"**All schedules together can cost at most \$3.72 a month. That is as before.** "
        r"The worst case, with every retry and fallback, is \$37.94 a month.",
        "### Check first",
        "- New secret `MAIL`, in schedule `daily`",
        "- New delivery target `notify ${MAIL}`, in schedule `daily`",
    ]
    start = lines.index("### Workflow `child`: changed")
    assert lines[start + 1 : start + 7] == [
        "Changed skill `workflows/child/tone.md`:",
        *("```diff", "- Be brief.", "+ Be thorough.", "```", "```mermaid"),
    ]


def test_text_from_the_files_stays_in_code(repo):
    text = f"{HOSTILE}\n```\n````\n~~~\n\r\x0b\u2028# {HOSTILE}\x1b[2J"
    repo.write("workflows/child/tone.md", text)
    name = "@everyone\\|`\n\n<img src=x>"
    nodes = {"q": {"type": "input", "description": text}, "out": {"type": "output", "text": "@everyone `<b>`"}}
    repo.workflow({"nodes": nodes, "edges": ["q -> out"]}, name)
    repo.workflow({"nodes": nodes, "edges": ["q -> out"]}, "other")
    repo.workflow({"nodes": nodes, "edges": [text], text: 1}, "broken")
    repo.write("schedules/daily.yaml", {"workflow": name, "cron": text, "deliver": [{"file": text}]})
    repo.edit("cronograph.yaml", "Europe/Oslo", '"@everyone"')
    markdown = repo.markdown()
    assert HOSTILE in markdown
    assert not re.search("@|#12|<|evil|`", outside_code(markdown))
    assert "\x1b" not in markdown + repo.cli("plan --base HEAD")


@pytest.mark.parametrize("broken", ["", "\nbroken: ["])
def test_no_format_echoes_a_credential_from_either_side(repo, broken):
    key = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBg\n-----END PRIVATE KEY-----"
    repo.write("workflows/child/tone.md", f"Use {TOKEN}, or DB=postgresql://me:pw-in-skill@db.example/x.\n{key}")
    repo.write("workflows/f.py", "PASSWORD = 'pw-in-code'\ndef f(value):\n    token = compute(value)")
    repo.write("cronograph.yaml", "models: {default: {model: 'openai:gpt-4o', api_key: plain-key}}" + broken)
    deliver = "[{notify: 'tgram://123:bot-token/7'}, {webhook: 'https://h.example/x?key=in-query', secret: signing}]"
    repo.write("schedules/daily.yaml", f"workflow: w\nevery: 1h\ndeliver: {deliver}{broken}")
    repo.workflow(
        f"""nodes:
  q: {{type: fetch, description: {"x" * 60} {TOKEN},
    sources: [{{feed: "https://me:in-url@f.example/", headers: {{Authorization: Bearer in-header}}}}]}}
  f: {{type: python, call: "f.py:f"}}
  out: {{type: output}}
edges: [q -> f -> out]{broken}"""
    )
    secrets = f"{TOKEN[:9]}|MIIE|pw-in|plain-key|bot-token|in-query|signing|in-url|in-header"
    shown = repo.markdown()
    assert "https://f.example/[hidden]" in shown and (broken or "token = compute(value)" in shown)
    assert re.findall(secrets, shown + repo.cli("plan --base HEAD") + str(repo.plan())) == []
    repo.commit()
    repo.git("restore", "--source=HEAD~1", "--", ".")
    assert re.findall(secrets, repo.markdown() + repo.cli("plan --base HEAD") + str(repo.plan())) == []


@pytest.mark.parametrize(
    ("lines", "workflows", "said"),
    [(400, 0, None), (5000, 0, "long diffs are cut."), (1, 60, "left out"), (1, 400, "summary")],
)
@pytest.mark.long
def test_a_long_plan_is_folded_then_cut_and_says_so(repo, lines, workflows, said):
    repo.write("workflows/child/tone.md", "".join(f"Règle {number} ✓ est très longue.\n" for number in range(lines)))
    for number in range(workflows):
        name = f"w{number}" + ("é" * 100 if workflows > 100 else "")
        repo.workflow(graphs.as_yaml(graphs.drawable(number % 4)["w"]), name)
    markdown = repo.markdown()
    outside_code(markdown)
    assert len(markdown.encode()) <= 60_000
    assert "All schedules together" in markdown[:300] and markdown.endswith("the worst 31 days.\n")
    warning = re.search("This plan is too long.*", markdown)
    assert said in warning[0] if said else not warning and "<summary>401 lines" in markdown and "Règle 399" in markdown
