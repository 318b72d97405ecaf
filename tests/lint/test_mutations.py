"""No change to a valid file makes the linter crash. MUTATION_SEEDS=0:20000 tries more."""

import copy
import json
import os
import random
import shutil
from pathlib import Path

import pytest

from runner.kinds.builtin import BUILTIN
from runner.language.document import read_document
from runner.language.repo import Repo
from runner.lint.formats import github, text
from runner.lint.linter import Linter
from runner.lint.selection import select
from tests.lint.samples import lines, mounting, one_agent, write
from tests.support import graphs

pytestmark = pytest.mark.long
ROOT = Path(__file__).parents[2]
ODD = [
    *(None, True, 0, -1, 1.5, 10**30, 1e308, [], {}, [[]], [None], [{}], {"": None}, {"type": []}, {"$ref": "#"}),
    *("", " ", "\0", "a\nb", "é" * 300, "/", "..", "../..", "*", "**/[", "a.py:f", "a -> a", "a/b", "w", "local:"),
    *("{{", "{{ value }}", "{{ nodes[1] }}", "{{ inputs.text }}", "{% for %}", "${A}", "http://[", "(", "9d", "@daily"),
    {"$ref": "#/nowhere", "default": 1},
    {"multipleOf": 1e-300, "default": 1e300},
    {"$id": "http://[", "$ref": "#", "default": 1},
    {"agent": {"overrides": {"a": 1}}},
]
BYTES = [*(bytes([byte]) for byte in b"\0\t\r\n \"'#&*!|>-:,?[]{}%@`\\\xff"), b"<<: ", b"&a ", b"*a ", b"\n---\n"]
BYTES += [character.encode() for character in "\ufeff\u2028\x85\u00a0“🫐"]
QUICK = {"model": "openai:a", "api_key": "${A}", "price": {"input": 1, "output": 2}}
INPUTS = {"text": {"type": "string"}, "n": {"type": "integer", "default": 1}}
HOOK = {"webhook": "https://example.com", "headers": {"A": "b"}}
EXTRA = {
    "cronograph.yaml": lines(
        timezone="Europe/Oslo",
        models={"default": "quick", "quick": QUICK},
        policy={"budget": {"run": 1e6, "month": 1e9}, "models": ["*"], "hosts": ["*"]},
        alert=[{"notify": "${B}"}],
    ),
    "inner": one_agent({"inputs": INPUTS}, prompt="{{ inputs }}"),
    "middle": mounting("inner", **{"with": {"text": "{{ value }}", "n": 2}}),
    "outer": mounting("middle", {"budget": 1}, overrides={"workflow": {"overrides": {"agent": {"max_tokens": 5}}}}),
    "schedules/s.yaml": lines(
        workflow="inner",
        cron=["0 7 * * mon-fri"],
        inputs={"text": "a"},
        budget={"day": 1},
        deliver=[{"file": "{{ run.date }}", "output": "output"}, HOOK],
    ),
}


def places(value):
    """Each holder and key, at any depth."""
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def restructured(rng, path):
    data = json.loads(json.dumps(read_document(path).data))
    for _ in range(rng.choice([1, 1, 2, 3])):
        if not (every := list(places(data))):
            break
        (holder, key), (other, other_key) = rng.choice(every), rng.choice(every)
        match rng.choice(["odd", "odd", "copy", "copy", "remove", "rename", "wrap"]):
            case "odd":
                holder[key] = copy.deepcopy(rng.choice(ODD))
            case "copy":
                holder[key] = copy.deepcopy(other[other_key])
            case "rename" if isinstance(holder, dict):
                holder[str(rng.choice([other_key, rng.choice(ODD)]))] = holder.pop(key)
            case "wrap":
                holder[key] = [holder[key]]
            case _:
                del holder[key]
    return json.dumps(data, indent=1, ensure_ascii=False).encode()


def garbled(rng, path):
    data = path.read_bytes()
    for _ in range(rng.choice([1, 1, 2, 5])):
        at, elsewhere = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        inserted = rng.choice([rng.choice(BYTES), rng.choice(BYTES), b"", data[elsewhere : elsewhere + 40]])
        data = data[:at] + inserted + data[at + rng.choice([0, 0, 1, 1, 5, 40, 10_000]) :]
    return data


@pytest.mark.parametrize("mutate", [restructured, garbled])
def test_no_mutation_crashes_the_linter(project, mutate):
    for folder in ("workflows", "schedules"):
        shutil.copytree(ROOT / folder, project.root / folder, dirs_exist_ok=True)
    write(project, EXTRA | {name: graphs.as_yaml(workflow) for name, workflow in graphs.drawable(1).items()})
    repo, rules = Repo(project.root), set()
    assert Linter(repo).check(["inner", "middle", "outer", "w"], ["s"]) == []
    names = [*repo.workflow_paths, *["inner", "middle", "outer"] * 3]
    for seed in range(*map(int, os.environ.get("MUTATION_SEEDS", "0:250").split(":"))):
        rng = random.Random(seed)
        name = rng.choice(names)
        own = [*repo.workflow_paths[name] * 4, *repo.case_files(name, "tests"), *repo.case_files(name, "eval")]
        path = rng.choice([*own, *repo.settings_paths, *rng.choice(list(repo.schedule_paths.values()))])
        before = path.read_bytes()
        path.write_bytes(mutate(rng, path))
        linter = Linter(Repo(project.root))
        findings = linter.check(linter.with_mounts([name, "outer"]), linter.repo.schedule_paths)
        if seed % 25 == 0:
            select(linter, [project.root / "notes.md"])
        assert len(github.render(findings, linter.repo).split("\n")) == len(findings) + 1
        assert bool(text.render(findings, linter.repo)) == bool(findings)
        assert all(one.rule in BUILTIN["rules"] and one.line > 0 and one.column > 0 and one.message for one in findings)
        rules |= {one.rule for one in findings}
        path.write_bytes(before)
    assert len(rules) >= 5, "the mutations should reach past the first rules"
