import json

import jsonschema
import pytest

from runner.kinds.builtin import BUILTIN
from tests.lint.samples import lines, one_agent, wired, write

FORMATS = ("text", "json", "github", "sarif")
UNUSED = one_agent({"tools": {"t": {"type": "workflows"}}})
HINT = "List it in an agent's `tools`, or remove it."


def required(**properties):
    return {"type": "object", "required": list(properties), "properties": properties}


def array(items):
    return {"type": "array", "minItems": 1, "items": items}


TEXT, POSITIVE = {"type": "string", "minLength": 1}, {"type": "integer", "minimum": 1}
# What SARIF 2.1.0 requires, and what code scanning needs to place a result.
SARIF = required(
    version={"const": "2.1.0"},
    runs=array(
        required(
            tool=required(
                driver=required(name=TEXT, rules=array(required(id=TEXT, shortDescription=required(text=TEXT))))
            ),
            results=array(
                required(
                    ruleId={"enum": list(BUILTIN["rules"])},
                    level={"enum": ["none", "note", "warning", "error"]},
                    message=required(text=TEXT),
                    locations=array(
                        required(
                            physicalLocation=required(
                                artifactLocation=required(uri={"pattern": r"^[A-Za-z0-9_.~/%-]+$"}),
                                region=required(startLine=POSITIVE, startColumn=POSITIVE),
                            )
                        )
                    ),
                )
            ),
        )
    ),
)


def test_json_and_the_exit_code_of_a_warning(project):
    project.workflow(UNUSED)
    place = {"path": "workflows/w.yaml", "line": 1, "column": 9}
    expected = [
        {"rule": "unused", "severity": "warning", **place, "message": "No agent may use the tool 't'.", "hint": HINT}
    ]
    assert project.cli("lint --json") == project.cli("lint --format json --strict", code=1) == expected


def test_a_clean_repo_in_each_format(project):
    project.workflow(one_agent())
    assert project.cli("lint --strict") == project.cli("lint --format github") == ""
    assert project.said() == "No problems in 1 workflow and 0 schedules.\n"
    assert project.cli("lint --json") == project.cli("lint --format sarif")["runs"][0]["results"] == []


def test_sarif(project):
    write(project, {"blå bær#1": "nodes: [", "w": UNUSED})
    log = project.cli("lint --format sarif", code=1)
    jsonschema.validate(log, SARIF)
    first, second = log["runs"][0]["results"]
    assert first["locations"][0]["physicalLocation"]["artifactLocation"] == {
        "uri": "workflows/bl%C3%A5%20b%C3%A6r%231.yaml"
    }
    assert second == {
        "ruleId": "unused",
        "level": "warning",
        "message": {"text": f"No agent may use the tool 't'. {HINT}"},
        "locations": [
            {
                "physicalLocation": {
                    "artifactLocation": {"uri": "workflows/w.yaml"},
                    "region": {"startLine": 1, "startColumn": 9},
                }
            }
        ],
    }


def test_no_name_can_end_an_annotation_or_start_another(project):
    project.workflow(one_agent(skills=["5%\r\n::notice::\x1b[2J"]), "a,b::c")
    assert project.cli("lint --format github", code=1) == (
        "::error file=workflows/a%2Cb%3A%3Ac.yaml,line=3,col=39,title=missing-file::There is no "
        "workflows/5%25%0D%0A::notice::\ufffd[2J. Paths are relative to the file that names them.\n"
    )
    assert project.cli("lint", code=1).split("\n")[0] == (
        "workflows/a,b::c.yaml:3:39: There is no workflows/5%\\n::notice::\ufffd[2J. [missing-file]"
    )


def test_annotations_count_from_the_top_of_the_checkout(project, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(project.root.parent))
    project.workflow(UNUSED)
    assert project.cli("lint --format github").startswith("::warning file=repo/workflows/w.yaml,line=1,col=9,")


def test_a_long_line_is_shown_around_the_mistake(project):
    project.workflow(one_agent(instructions="word " * 500, model="nope"))
    _, source, caret, *_ = project.cli("lint", code=1).split("\n")
    assert len(source) < 130
    assert source[caret.index("^") :] == '"nope"}'


KEY = "Zq8vXw3Lp0Ty7Rn5Kd2Hs9Bm4Cf6Gj1Ae"
SCHEDULE = lines(workflow="w", every="1h")


def delivering(*targets):
    return {"w": one_agent(), "schedules/s.yaml": SCHEDULE + lines(deliver=list(targets))}


def fetching(**source):
    return {"w": wired("fetch -> output", fetch={"sources": [{"feed": "https://example.com/f"} | source]})}


def settings(text):
    return {"cronograph.yaml": f"models:\n  quick: {text}\n"}


@pytest.mark.parametrize(
    ("files", "rules"),
    [
        (settings(f"{{model: 'openai:a', api_key: {KEY}}}"), "secret"),
        (delivering({"notify": f"mailto://me:{KEY}@example.com"}), "secret"),
        (delivering({"notify": f"tgram://123:{KEY}/456"}), "secret"),
        (delivering({"webhook": f"https://hooks.slack.com/services/T0/B0/{KEY}"}), "secret"),
        (delivering({"webhook": "https://example.com", "secret": KEY}), "secret"),
        (fetching(headers={"Authorization": f"Bearer {KEY}"}), "secret"),
        (fetching(feed=f"https://example.com/f?token={KEY}"), "secret"),
        (fetching(feed=f"https://{KEY}@example.com/f"), "secret"),
        ({"w": one_agent(instructions=f"Use ghp_{KEY}.")}, "secret"),
        # Another finding on the same line.
        (settings(f"{{model: nope, api_key: {KEY}}}"), "unknown-model secret"),
        (fetching(name="{{ nope }}", headers={"X-Api-Key": KEY}), "template secret"),
        ({"w": one_agent(model="nope").replace("}\n  out", f"}} # was sk-{KEY}\n  out")}, "unknown-model"),
        # A mistake that keeps the `secret` rule from running.
        (settings(f"{{model: 'openai:a', api_key: {KEY}, colour: red}}"), "schema"),
        (settings(f"{{model: 'openai:a', api_kye: {KEY}}}"), "schema"),
        (settings(f"\n    model: openai:a\n    api_key: '{KEY}"), "syntax"),
        (settings(f"\n    api_key: a\n    api_key: {KEY}"), "duplicate-key"),
        (delivering({"notfy": f"slack://{KEY}/a/b"}), "schema"),
        (
            delivering({"notify": f"mailto://me:{KEY}@example.com", "padding": "x" * 40, "when": "never"}),
            "schema schema",
        ),
        # A message that quotes the value, whole or cut short.
        (settings(f"{{model: sk-{KEY}}}"), "secret unknown-model"),
        (delivering(f"mailto://a-rather-long-user-name-that-fills-it:{KEY}@example.com"), "schema"),
        (fetching(headers=[{"Authorization": f"Bearer {KEY}"}]), "schema"),
        (fetching(feed=f"example.com/f?key={KEY}"), "missing-file secret"),
    ],
)
def test_no_format_shows_a_credential(project, files, rules):
    write(project, files)
    assert [rule for _, _, rule in project.findings()] == rules.split()
    for form in FORMATS:
        project.cli("lint --format", form, code=1)
        assert not [KEY[at : at + 6] for at in range(len(KEY) - 5) if KEY[at : at + 6] in project.said()]


@pytest.mark.parametrize(
    "files",
    [
        settings("{model: 'openai:a', api_key: '${KEY}', base_url: 'https://me:${PASSWORD}@example.com'}"),
        settings("{model: 'openai:a', api_key: none}"),
        fetching(headers={"Authorization": "Bearer ${KEY}", "Accept": "text/xml"}),
        fetching(feed="https://example.com/f?author=someone&token=${KEY}"),
        delivering({"notify": "mailto://example.com?to=a@example.com"}, {"notify": "slack://${TOKEN}"}),
    ],
)
def test_what_is_no_credential(project, files):
    write(project, files)
    assert project.findings() == []


def test_the_rest_of_a_line_stays_readable(project):
    write(project, settings(f"{{max_token: 5000, api_key: {KEY[:8]}, model: local}}"))
    assert "2 |   quick: {max_token: 5000, api_key: ********, model: local}\n" in project.cli("lint", code=1)
    assert json.dumps(project.cli("lint --json", code=1)).count("*") == 0
