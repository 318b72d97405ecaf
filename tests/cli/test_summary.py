WORKFLOW = """
    nodes:
      lines: {type: input}
      each: {type: map}
      a: {type: agent, on_error: skip}
      all: {type: join}
      out: {type: output}
    edges: [lines -> each -> a -> all -> out]
"""
FAULT = "local answered HTTP 400: a scripted error."


def told(project, replies, code):
    project.workflow(WORKFLOW)
    project.cli("run w", "one\ntwo\nthree", *project.script({"a": replies}), code=code)
    return project.last.stderr.strip().splitlines()[:-1]


def test_a_warning_that_repeats_is_counted(project):
    assert told(project, [{"error": 400}, {"error": 400}, "Fine."], 0) == [f"Warning at a (2 times): Skipped: {FAULT}"]


def test_what_failed_the_run_is_said_once(project):
    assert told(project, [{"error": 400}] * 3, 1) == [f"Error at a: {FAULT}"]
