import pytest

from tests.support.project import until


@pytest.fixture(autouse=True)
def brief(project):
    project.workflow("""
        model: openai:gpt-5-mini
        nodes: {q: {type: input}, write: {type: agent, instructions: As committed.}, out: {type: output}}
        edges: [q -> write -> out]
    """)
    project.write("schedules/s.yaml", {"workflow": "w", "every": "1s", "deliver": [{"file": "{{ run.id }}.md"}]})


def test_a_committed_schedule_fires_is_delivered_and_is_logged(project, model):
    commit = project.commit()
    project.edit("workflows/w.yaml", "As committed.", "Not committed.")
    project.write("schedules/draft.yaml", {"workflow": "w", "every": "1s"})
    daemon = project.start("daemon")
    finished = until(lambda: daemon.events("run.finished"))[0]
    daemon.terminate()
    assert daemon.wait(60) == 0

    expected = {"schedule": "s", "status": "succeeded", "commit": commit, "dirty": False, "cost_usd": 0.00125}
    assert {key: finished[key] for key in expected} == expected
    assert len(daemon.events()) == len(daemon.log().splitlines())
    assert "A reply." not in daemon.log()
    assert (project.home / "out" / f"{finished['id']}.md").read_text() == "A reply.\n"
    assert {request["messages"][0]["content"] for request in model.requests} == {"As committed."}
    assert {(run["schedule"], run["trigger"]) for run in project.runs()} == {("s", "schedule")}


def test_a_commit_that_lint_rejects_is_refused_though_the_working_tree_is_mended(project):
    project.edit("schedules/s.yaml", "workflow: w", "workflow: absent")
    project.commit()
    project.edit("schedules/s.yaml", "workflow: absent", "workflow: w")
    daemon = project.start("daemon")
    assert daemon.wait(60) == 1
    assert "[unknown-workflow]" in daemon.events("daemon.refused")[0]["error"]


def test_a_repo_with_no_commit_is_refused(project):
    project.git("init", "-q")
    daemon = project.start("daemon")
    assert daemon.wait(60) == 2
    assert "there is no commit here" in daemon.events("daemon.refused")[0]["error"]
