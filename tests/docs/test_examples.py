"""Each YAML example is linted, or if it is only part of a file, validated as that part."""

import re
import shutil

import pytest
import yaml
from pre_commit.clientlib import load_config

from runner.kinds.registry import Registry
from runner.kinds.variants import one_of, with_kinds
from runner.language.document import read_document
from runner.language.replies import REPLIES
from runner.language.validation import check_value
from tests.docs.manual import PAGES, ROOT, Block, apply, blocks, read

RUN_BY_THEIR_OWN_TESTS = ("docs/reference/rules.md", "docs/tutorial.md", "docs/guides/plugins.md")
FILE = re.compile(r"cronograph\.yaml|(workflows|schedules)/.+\.yaml")
IN_A_REPO = re.compile(r"cronograph\.yaml|workflows/|schedules/")
YAML = ("yaml", "yml")
CI_GUIDE = "docs/guides/ci.md"
HOOK, JOB = ".pre-commit-config.yaml", ".github/workflows/cronograph.yml"


def known(group):
    return with_kinds(one_of(group).schema, Registry())


# What a page's blocks are when they name no file. Every other page shows whole files.
PARTS = {f"docs/reference/{group}.md": known(group) for group in ("nodes", "sources", "tools", "targets")}


def examples(page):
    """With the files of other languages that they may refer to, and the diffs that edit them."""
    shown = blocks(read(page))
    return [block for block in shown if block.language in YAML or (block.path and IN_A_REPO.match(block.path))]


def faults(project, page, shown):
    """The page's files go into one repo, beside the workflows and the folder that examples refer to."""
    project.workflow({"nodes": {"q": {"type": "input"}, "a": {"type": "output"}}, "edges": ["q -> a"]}, "brief")
    project.write("workflows/handbook/leave.md", "Ask first.")
    if page.startswith("docs/reference/"):
        apply(examples("docs/reference/workflow.md")[0], project.root)
    found, unchecked, checked = [], set(), set()
    for block in shown:
        if block.path and (FILE.fullmatch(block.path) or block.language not in YAML):
            if block.path in unchecked:  # a new version starts another example, which earlier files need not fit
                found += findings(project, but_in=checked - unchecked)
                checked, unchecked = checked | unchecked, set()
            folder = block.path.rpartition("/")[0]
            if folder.startswith("workflows/") and (ROOT / folder).is_dir() and not (project.root / folder).exists():
                shutil.copytree(ROOT / folder, project.root / folder)
            apply(block, project.root)
            unchecked.add(block.path)
        elif page != CI_GUIDE or block.path not in (HOOK, JOB):
            data = read_document(project.write("part.yaml", block.text)).data
            schema = REPLIES.schema if block.path and block.path.endswith("replies.yaml") else PARTS.get(page)
            if data is None or schema is None or check_value(schema, data, "It"):
                found.append(f"line {block.line} names no file, and is no part that this page may show")
    return found + findings(project, but_in=checked - unchecked)


def findings(project, but_in):
    return [(path, *rest) for path, *rest in project.findings() if path not in but_in]


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page) and page not in RUN_BY_THEIR_OWN_TESTS])
def test_a_pages_examples_are_valid(project, page):
    assert faults(project, page, examples(page)) == []
    if any(block.path and block.path.endswith("tests.yaml") for block in examples(page)):
        project.cli("test")


def test_a_wrong_example_is_found_although_a_later_one_replaces_it(project):
    shown = [Block("yaml", f"# schedules/daily.yaml\nworkflow: {name}\nevery: 1h\n", 1) for name in ("gone", "brief")]
    assert faults(project, "README.md", shown) == [("schedules/daily.yaml", 2, "unknown-workflow")]


@pytest.mark.parametrize(
    "text",
    [
        "# schedules/daily.yaml\nworkflow: brief\nevry: 1h\n",
        "# schedules/daily.yaml\nworkflow: gone\nevery: 1h\n",
        "# docs/daily.yaml\nworkflow: brief\nevery: 1h\n",
        "{type: rank, tops: 8}\n",
        "{type: rank\n",
        "# replies.yaml\n- not a mapping\n",
    ],
)
def test_a_wrong_example_is_found(project, text):
    assert len(faults(project, "docs/reference/nodes.md", [Block("yaml", text, 1)])) == 1


def test_the_hook_and_the_job_are_those_that_init_writes(project):
    shown = {block.path: block for block in examples(CI_GUIDE)}
    project.cli("init --source https://github.com/OWNER/NAME@COMMIT")
    hook, job = project.root / HOOK, project.root / JOB
    written = load_config(hook)["repos"][0], yaml.safe_load(job.read_text())
    apply(shown[HOOK], project.root)
    apply(shown[JOB], project.root)
    assert load_config(hook)["repos"] == [written[0] | {"repo": "https://HOST/OWNER/NAME"}]
    assert is_part(yaml.safe_load(job.read_text()), written[1])


def is_part(part, whole):
    if isinstance(part, dict) and part:
        return all(key in whole and is_part(value, whole[key]) for key, value in part.items())
    return part == whole
