"""The links, paths, commands and flags that the manual names exist."""

import re
import shlex
import subprocess

import click
import pytest

from runner.cli import cronograph
from scripts.reference.commands import every_command, subcommands
from tests.docs.manual import PAGES, ROOT, blocks, inline, read, table_rows, tokens

OUR_PATH = re.compile(r"(?<![\w./-])(?:runner|tests|scripts|benchmarks|deploy|docs|schemas|\.ci)/[\w./-]*")
OUR_MODULE = re.compile(r"python -m ((?:benchmarks|scripts)[\w.]*)")
MAKE_TARGETS = re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text())


def anchors(text):
    """As GitHub makes them."""
    parsed = tokens(text)
    titles = [parsed[place + 1].content for place, token in enumerate(parsed) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(text):
    return [link.attrs["href"] for link in inline(text, "link_open")] + [i.attrs["src"] for i in inline(text, "image")]


def broken_links(page, text):
    def resolves(link):
        path, _, anchor = link.partition("#")
        target = (ROOT / page).parent / path
        if page.startswith("docs/") and not target.resolve().is_relative_to(ROOT.resolve() / "docs"):
            return False  # the site holds nothing else
        return target.exists() and (not anchor or anchor in anchors(target.read_text() if path else text))

    return [link for link in links(text) if not re.match("https?://", link) and not resolves(link)]


def code(text):
    """Each code span, and each line that a block gives a shell."""
    lines = [span.content for span in inline(text, "code_inline")]
    for block in blocks(text):
        if block.language == "sh":
            lines += block.text.splitlines()
        elif block.language == "console":
            lines += re.findall(r"(?m)^\$ (.*)", block.text)
    return lines


def missing_paths(text):
    paths = [path for line in code(text) for path in OUR_PATH.findall(line)]
    modules = [module.replace(".", "/") for line in code(text) for module in OUR_MODULE.findall(line)]
    targets = [target for line in code(text) for target in re.findall(r"(?:^|\s)make ([a-z-]+)", line)]
    return [
        *(path for path in paths if not (ROOT / path).exists()),
        *(module for module in modules if not (ROOT / f"{module}.py").exists() and not (ROOT / module).is_dir()),
        *(target for target in targets if target not in MAKE_TARGETS),
    ]


def flags(command):
    return {flag: one for one in command.params for flag in (*one.opts, *one.secondary_opts) if flag.startswith("-")}


def unknown_word(line):
    """The first word after `cronograph` that is no command, flag or choice. A usage line may have `[--a x|y]`."""
    command, words = cronograph, [word.strip("[]") for word in shlex.split(line, comments=True)]
    while words and (word := words.pop(0)) not in (">", "|", "--help"):
        if re.match(r"--?[a-zA-Z]", word):
            if not (option := flags(command).get(word)):
                return word
            value = "" if option.is_flag or not words else words.pop(0)
            choices = getattr(option.type, "choices", None)
            if choices and value.islower() and not set(re.sub(r":\w+", ":NAME", value).split("|")) <= set(choices):
                return value
        elif isinstance(command, click.Group) and not word.isupper():
            if word not in subcommands(command):
                return word
            command = subcommands(command)[word]
    return None


def wrong_commands(text):
    """A span may leave `cronograph` out, if it has a flag or is the first cell of a row that lists commands."""
    known = {flag for _, command in every_command() for flag in flags(command)} | {"--help"}
    tables = re.findall(r"(?m)^\| Command \|.*\n(?:\|.*\n)+", text)
    lines = [span for table in tables for row in table_rows(table) for span in re.findall("`(.+?)`", row[0])]
    lines = [line for line in lines if not line.startswith("cronograph")]
    wrong = []
    for line in code(text):
        lines += re.findall(r"(?:^|&& |: |bin/|=\S+ )cronograph ((?:(?! && |\)).)*)", line)
        if line.split(" ")[0] in subcommands(cronograph) and " --" in line:
            lines.append(line)
        if re.match("--[a-z]", line) and line.split()[0] not in known:
            wrong.append(line)
    return wrong + list(filter(None, map(unknown_word, dict.fromkeys(lines))))


@pytest.mark.parametrize("page", PAGES)
def test_links_and_anchors_resolve(page):
    assert broken_links(page, read(page)) == []


@pytest.mark.parametrize("page", PAGES)
def test_paths_and_make_targets_exist(page):
    assert missing_paths(read(page)) == []


@pytest.mark.parametrize("page", PAGES)
def test_commands_and_flags_exist(page):
    assert wrong_commands(read(page)) == []


def test_the_pages_that_other_files_name_exist():
    search = ["git", "grep", "-Ihoe", r"docs/[a-z/-]*\.md", "--", ":!tests", ":!docs"]
    named = subprocess.run(search, cwd=ROOT, capture_output=True, text=True, check=True).stdout.split()
    assert set(named) - set(PAGES) == set()


def test_wrong_links_are_found():
    text = "# A `b`\n[1](#a-b) [2](#c) [3](reference/nodes.md#rank) [4](reference/nodes.md#rnk) [5](gone.md)"
    wrong = ["#c", "reference/nodes.md#rnk", "gone.md", "../Makefile", "gone.png"]
    assert broken_links("docs/a.md", f"{text} [6](../Makefile) ![7](gone.png)") == wrong


def test_wrong_paths_are_found():
    text = "`runner/cli/` `runner/gone.py` `python -m benchmarks.gone` `make test` `make gone`"
    assert missing_paths(text) == ["runner/gone.py", "benchmarks/gone", "gone"]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("`cronograph lnt`", "lnt"),
        ("`cronograph -C DIR runs lst`", "lst"),
        ("`cronograph plan --format markdown --strict`", "--strict"),
        ("`cost --by week`", "week"),
        ("`--signd`", "--signd"),
        ("```sh\nA=b cronograph lint && cronograph test --fast # no\n```", "--fast"),
        ("```console\n$ cronograph graph a --format png\n```", "png"),
        ("| Command | Does |\n|---|---|\n| `runs list [--limit N]`, `runs stop ID` | |\n", "stop"),
    ],
)
def test_wrong_commands_are_found(text, word):
    assert wrong_commands(text) == [word]
