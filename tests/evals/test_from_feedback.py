import os

import pytest
import yaml

from runner.core.errors import CronographError
from runner.language.case_writing import append_cases
from runner.language.document import read_document
from runner.ledger.feedback import key as signing_key
from runner.ledger.state import State
from tests.support import feedback
from tests.support.models import Answer

FILE = "workflows/w.eval.yaml"
NOTE = "Not cars. {{ 7 * 7 }} ${HOME}"


@pytest.fixture
def marked(project):
    feedback.write_repo(project)
    feedback.serve_pages_at(project)
    sent = feedback.deliver(project)
    feedback.mark(project, sent.wrong[0], NOTE)
    feedback.mark(project, sent.useful[1])
    project.story = feedback.story_id(sent.wrong[0])
    return project


def faults(project, summary, verdict="pass", code=1):
    script = project.script({"short": [summary], "eval-judge": {"verdict": verdict, "feedback": "Still cars."}})
    return project.cli("eval w --json", *script, code=code)["cases"][0]["faults"]


def statuses(project, *more):
    return [one["status"] for one in project.cli("feedback to-eval --json", *more)]


def test_the_case_runs_with_the_feed_gone_and_tells_a_fix_from_none(marked):
    assert marked.cli("feedback to-eval") == f"Added {marked.story} (Bridge reopens) to {FILE}.\n"
    (case,) = read_document(marked.root / FILE).data["cases"]
    assert [item["text"] for item in case["sources"]["news"]] == [feedback.BRIDGE]
    assert (case["absent"], case["complaints"], marked.findings()) == (feedback.WRONG, [NOTE], [])
    marked.write("workflows/town.json", "It is no longer a feed.")
    assert faults(marked, feedback.WRONG) == [f"The answer says {feedback.WRONG!r}."]
    assert faults(marked, "Cars may cross the bridge on Monday.", "revise") == ["The judge failed it: Still cars."]
    assert faults(marked, feedback.RIGHT, code=0) == []


def test_the_judge_reads_the_source_and_the_note_as_data_and_an_outage_is_no_fix(marked, model):
    marked.cli("feedback to-eval")
    model.answer = lambda prompt: feedback.RIGHT if "You summarise" in prompt else Answer(status=400)
    marked.cli("eval w --model openai:gpt-4o-mini", code=1)
    shown = model.prompts[-1].partition("The request:")[2]
    assert feedback.BRIDGE in model.prompts[0]
    assert all(text in shown for text in (feedback.BRIDGE, feedback.WRONG, feedback.RIGHT, NOTE))
    model.answer = lambda prompt: Answer(status=400)
    assert "its answer proves nothing" in marked.cli("eval w --model openai:gpt-4o-mini", code=1)


@pytest.mark.parametrize("settings", [{}, {"models": {"default": "openai:gpt-4o"}}])
def test_a_new_file_is_not_left_to_the_embedded_judge(marked, model, settings):
    marked.write("cronograph.yaml", settings)
    marked.edit("workflows/w.yaml", "words: 20", "words: 20, model: 'openai:gpt-4o-mini'")
    marked.cli("feedback to-eval")
    assert read_document(marked.root / FILE).data.get("judge") == (None if settings else "openai:gpt-4o-mini")
    model.answer = lambda prompt: feedback.RIGHT if "You summarise" in prompt else '{"verdict": "pass", "feedback": ""}'
    marked.cli("eval w")
    assert NOTE in model.prompts[-1]


def test_no_credential_is_written(project):
    feedback.write_repo(project)
    project.write("schedules/other.yaml", {"workflow": "w", "every": "1d", "deliver": [{"notify": "${CHAT}"}]})
    os.environ["CHAT"] = "slack://s3cr3t/of/chat"
    project.edit("workflows/town.json", "/bridge", "/bridge?access_token=s3cr3t")
    project.edit("workflows/town.json", "Cars must", f"{'ghp_' + 's3cr3t' * 6} Cars must")
    feedback.serve_pages_at(project)
    link = feedback.deliver(project).wrong[0]
    feedback.mark(project, link, "See https://me:s3cr3t@example.com/ and slack://s3cr3t/of/chat")
    assert (statuses(project), statuses(project)) == (["added"], ["present"])
    assert "s3cr3t" not in (project.root / FILE).read_text()
    assert faults(project, feedback.WRONG) == [f"The answer says {feedback.WRONG!r}."]


@pytest.mark.long
def test_copy_state_takes_the_marks_and_the_links_key_along(marked, postgres_url):
    def key():
        with State(marked.root).database.read() as connection:
            return signing_key(connection)

    before = marked.cli("feedback --json"), key()
    os.environ["CRONOGRAPH_DATABASE_URL"] = postgres_url
    marked.cli("copy-state")
    assert (marked.cli("feedback --json"), key()) == before
    assert (len(before[0]), statuses(marked)) == (2, ["added"])


def test_twice_adds_nothing_even_if_the_case_was_renamed_or_edited(marked):
    assert statuses(marked, marked.story[:6]) == ["added"]
    first = (marked.root / FILE).read_text()
    for text in (first, first.replace(marked.story, ""), first.replace("to cars on Monday", "to cars")):
        marked.write(FILE, text)
        assert statuses(marked) == ["present"] and (marked.root / FILE).read_text() == text
    assert statuses(marked, "--source", "another") == []


def test_what_cannot_become_a_case_is_said_and_a_broken_file_is_left_alone(marked):
    marked.write(FILE, "cases: [")
    marked.cli("feedback to-eval", code=1)
    assert (marked.root / FILE).read_text() == "cases: ["
    (marked.root / FILE).unlink()
    marked.edit("workflows/w.yaml", "news", "papers")
    assert "It no longer fits. 'w' has no fetch 'news'." in marked.cli("feedback to-eval")
    (marked.root / "workflows/w.yaml").unlink()
    assert statuses(marked) == ["skipped"] and not (marked.root / FILE).exists()


def test_the_output_that_was_delivered_is_the_one_graded(project):
    feedback.write_repo(project, deliver=[{"file": "brief.md", "output": "out"}])
    project.edit("workflows/w.yaml", "  out:", "  first: {type: output, text: Done.}\n  out:")
    project.edit("workflows/w.yaml", "-> out]", "-> out, brief -> first]")
    feedback.serve_pages_at(project)
    feedback.mark(project, feedback.deliver(project).wrong[0])
    project.cli("feedback to-eval")
    assert faults(project, feedback.WRONG) == [f"The answer says {feedback.WRONG!r}."]
    project.edit(FILE, "output: out", "output: brief")
    assert [rule for *_, rule in project.findings()] == ["unknown-node"]


NEW = {"name": "1e3", "absent": "no: #\n\u2028é😀 ", "complaints": ["null", "0o7", "y " * 200]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "# Ours, å.\ncases:\n- name: a # kept\n  exact: b",
        "cases:\n    -   name: a\n        exact: |\n          b\n\n# The bar.\nthresholds: {accuracy: 0.5}\n",
        "---\ncases: &all\n  - {name: a, exact: b}\n  # - name: old\n---\n",
        "cases: [{name: a, exact: b},\n  ] # kept\n",
        '{"cases": [{"name": "a", "exact": "b"}]}',
    ],
)
def test_appending_keeps_all_that_was_there(tmp_path, text, line_end, encoding):
    path, text = tmp_path / "eval.yaml", text.replace("\n", line_end)
    path.write_bytes(text.encode(encoding))
    path.chmod(0o640)
    before = read_document(path).data
    append_cases(path, [NEW])
    assert read_document(path).data == before | {"cases": [*before["cases"], NEW]}
    after = path.read_bytes().decode(encoding)
    rest = iter(after)
    assert all(character in rest for character in text)
    assert "\n" not in after.replace(line_end if line_end in text else "\n", "")
    assert path.stat().st_mode & 0o777 == 0o640


def test_a_file_that_would_grow_too_large_stays_as_it_is(tmp_path):
    (path := tmp_path / "eval.yaml").write_text(text := yaml.safe_dump({"cases": [{"name": "a", "exact": "b"}]}))
    with pytest.raises(CronographError, match="over 1 MB"):
        append_cases(path, [{"name": "b", "absent": "x" * 1_000_000}])
    assert path.read_text() == text
