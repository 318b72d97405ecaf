import os
import signal

import pytest

from tests.support.processes import wait_until_gone, written_ids

pytestmark = pytest.mark.long
HANGS = """
    import os, re, subprocess
    def f(value):
        child = subprocess.Popen(["sleep", "600"])
        with open("ids", "w") as file:
            print(os.getpid(), child.pid, file=file)
        re.match("(a+)+$", "a" * 99 + "b")  # never lets another thread run
"""


def given(project, source, file="code.py", **fields):
    project.write(f"workflows/w/{file}", source)
    node = {"type": "python", "call": f"{file}:f", **fields}
    nodes = {"q": {"type": "input"}, "p": node, "out": {"type": "output"}}
    project.write("workflows/w/workflow.yaml", {"nodes": nodes, "edges": ["q -> p -> out"]})


@pytest.mark.parametrize(
    ("source", "result"),
    [
        ("def f(text): return {'n': len(text), 'pair': (text, None)}", {"n": 3, "pair": ["hé☃", None]}),
        ("import asyncio\nasync def f(text): return await asyncio.sleep(0, text.upper())", "HÉ☃"),
        ("def f(): return 0", 0),
        ("def f(inputs): return inputs", {"text": "hé☃"}),
        ("def f(inputs, value, /): return [value, inputs]", ["hé☃", {"text": "hé☃"}]),
        ("def f(value, size=2, *, nodes, **more): return [size, nodes['q'], more]", [2, "hé☃", {}]),
        ("def f(*args): return args", ["hé☃"]),
        ("f = len", 3),
        ("import functools\n@functools.wraps(lambda value: 0)\ndef f(x): return x", "hé☃"),
        ("def f(_): shared = [1]; return [shared, shared]", [[1], [1]]),
        ("import threading, time\ndef f(_): threading.Thread(target=time.sleep, args=[600]).start(); return 1", 1),
        (
            "import multiprocessing as m\ndef f(_):\n  with m.get_context('fork').Pool(1) as p: return p.map(abs, [1])",
            [1],
        ),
    ],
)
def test_what_a_function_is_given_and_gives(project, source, result):
    given(project, source)
    assert project.run("hé☃")["outputs"]["p"] == result


def test_nodes_that_did_not_run_or_do_not_lead_here_are_empty(project):
    project.write("workflows/code.py", "def f(value, nodes): return nodes")
    project.workflow("""
        nodes:
          q: {type: input}
          s: {type: switch, cases: {long: value | length > 9}}
          a: {type: agent}
          beside: {type: output}
          j: {type: join}
          p: {type: python, call: "code.py:f"}
          out: {type: output}
        edges: [q -> s, q -> beside, s.long -> a -> j, s.else -> j, j -> p -> out]
    """)
    nodes = project.run("hi", replies={})["outputs"]["p"]
    assert nodes == {"q": "hi", "s": "hi", "a": "", "beside": "", "j": "hi", "p": "", "out": ""}


def test_it_works_through_a_map_s_tasks(project):
    project.write("workflows/code.py", "def f(line): return line[::-1]")
    project.workflow("""
        nodes:
          q: {type: input}
          m: {type: map}
          p: {type: python, call: "code.py:f"}
          j: {type: join}
          out: {type: output}
        edges: [q -> m -> p -> j -> out]
    """)
    assert project.run("ab\ncd")["answer"] == "### ab\n\nba\n\n### cd\n\ndc"


def test_imports_are_fresh_and_leave_nothing_behind(project):
    project.write("lib/shared.py", "WORD = 'one'")
    project.write("workflows/w/beside.py", "WORD = 'two'")
    project.write("workflows/w/email.py", "raise SystemExit('the standard library comes first')")
    project.write("workflows/w/data.txt", "three")
    source = """
        from __future__ import annotations
        import dataclasses, smtplib, beside, lib.shared
        @dataclasses.dataclass
        class Words:
            all: list[str]
        def f(_): return Words([lib.shared.WORD, beside.WORD, open("data.txt").read()]).all
    """
    given(project, source)
    assert project.run()["outputs"]["p"] == ["one", "two", "three"]
    project.write("lib/shared.py", "WORD = 'uno'")
    assert project.run()["outputs"]["p"] == ["uno", "two", "three"]
    assert list(project.root.rglob("__pycache__")) == []


def test_a_package_may_import_relatively(project):
    project.write("workflows/w/pkg/__init__.py", "")
    project.write("workflows/w/pkg/words.py", "WORD = 'one'")
    given(project, "from .words import WORD\ndef f(_): return WORD", "pkg/main.py")
    assert project.run()["answer"] == "one"


def test_its_streams_are_not_ours(project):
    source = """
        import os, sys
        print("importing")
        def f(_):
            print("x" * 200_000); print("y" * 200_000, file=sys.stderr); os.system("echo shell; echo shell >&2")
            return "read " + repr(sys.stdin.read())
    """
    given(project, source)
    process = project.start("run w hi")
    assert process.wait() == 0
    assert "read ''" in process.log()
    assert not any(noise in process.log() for noise in ("importing", "xxx", "yyy", "shell"))


def test_exit_handlers_run(project):
    given(project, "import atexit\ndef f(_): atexit.register(open, 'ended', 'w'); return 1")
    project.run()
    assert (project.root / "workflows/w/ended").exists()


CANNOT = "workflows/w/code.py:f returned what JSON cannot hold: "


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def f(_):\n  raise ValueError('no\\nway')", "workflows/w/code.py, line 2: ValueError: no way"),
        (
            "import json\ndef f(_):\n  json.loads('')",
            "workflows/w/code.py, line 3: JSONDecodeError: Expecting value: line 1 column 1 (char 0)",
        ),
        (
            "import nope\nf = 1",
            "workflows/w/code.py, line 1: ModuleNotFoundError: No module named 'nope'. "
            "If a package has it, list that under `dependencies` in cronograph.yaml, and install it.",
        ),
        ("import sys\ndef f(_): sys.exit(0)", "workflows/w/code.py, line 2: SystemExit: 0"),
        ("import os\ndef f(_): os._exit(3)", "code.py:f gave no result: its process exited with code 3."),
        (
            "import os\ndef f(_): os.kill(os.getpid(), 9)",
            f"code.py:f gave no result: its process was killed by signal 9 ({signal.strsignal(9)}).",
        ),
        ("f = 1", "workflows/w/code.py:f is not a function."),
        ("def f(a, b): pass", "workflows/w/code.py:f needs 'b', but is given only the value, `inputs` and `nodes`."),
        ("def f(_): return {1}", CANNOT + "result is of type set. Use text, numbers, lists and dicts."),
        (
            "def f(_): return {'a': [b'']}",
            CANNOT + "result['a'][0] is of type bytes. Use text, numbers, lists and dicts.",
        ),
        ("def f(_): return [float('nan')]", CANNOT + "result[0] is nan."),
        ("def f(_): return {1: 2}", CANNOT + "result has the key 1, which is not text."),
        ("def f(_): a = []; a.append(a); return a", CANNOT + "result[0] contains itself."),
        ("def f(_): return chr(0xD800)", CANNOT + "text with half of a surrogate pair."),
        ("def f(_): return 10**5000", CANNOT + "a number with too many digits."),
        ("def f(_): return 'é' * 5_000_000", "workflows/w/code.py:f returned more than 10 MB."),
        ("def f(_): return ['x' * 10**6] * 10**6", "workflows/w/code.py:f returned more than 10 MB."),
        (
            "def f(a):\n  for _ in range(999): a = [a]\n  return a",
            "workflows/w/code.py:f returned data that is nested more than 100 deep.",
        ),
    ],
)
def test_a_failure_says_where_and_why(project, source, message):
    given(project, source)
    assert project.run(code=1)["error"] == {"kind": "python", "node": "p", "message": message}
    assert "Traceback" not in project.said()


def test_a_segmentation_fault_fails_only_the_node(project):
    given(
        project,
        "import ctypes, resource\ndef f(_): resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); ctypes.string_at(0)",
    )
    assert "killed by signal 11" in project.run(code=1)["error"]["message"]


def test_a_syntax_error_in_an_import_names_that_file(project):
    project.write("workflows/w/broken.py", "x = 1\ndef (")
    given(project, "import broken\ndef f(_): pass")
    assert project.run(code=1)["error"]["message"] == "workflows/w/broken.py, line 2: SyntaxError: invalid syntax"


def test_it_sees_the_environment_and_its_errors_hide_secrets(project):
    project.write(".env", "SHOP_TOKEN=very-secret-value")
    given(project, "import os\ndef f(_): raise KeyError(os.environ['SHOP_TOKEN'])")
    assert project.run(code=1)["error"]["message"] == "workflows/w/code.py, line 2: KeyError: '${SHOP_TOKEN}'"
    assert b"very-secret" not in project.stored()


def test_a_hang_is_killed_with_its_children(project):
    given(project, HANGS, timeout="2s", retries=0)
    assert project.run(code=1)["error"] == {"kind": "timeout", "node": "p", "message": "The node timed out after 2s."}
    wait_until_gone(written_ids(project.root / "workflows/w/ids"))


def test_children_do_not_outlive_a_function_that_returned(project):
    given(project, "import subprocess\ndef f(_): return str(subprocess.Popen(['sleep', '600']).pid)")
    wait_until_gone([project.run()["answer"]])


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_it_does_not_outlive_a_run_that_is_killed_or_cancelled(project, ending):
    given(project, HANGS)
    process = project.start("run w hi")
    ids = written_ids(project.root / "workflows/w/ids")
    os.kill(process.pid, ending)
    process.wait(30)
    wait_until_gone(ids)
