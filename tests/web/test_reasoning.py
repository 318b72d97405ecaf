from tests.support.flows import flow


def test_a_runs_page_shows_reasoning_tokens_for_the_run_and_the_call(site, project):
    project.workflow(flow("q -> a -> out"))
    usage = {"input_tokens": 10, "output_tokens": 500, "reasoning_tokens": 321}
    record = project.run("Hello", replies={"a": [{"text": "Hi", "usage": usage}]})
    assert site.api.get(f"/runs/{record['id']}").text.count("(321 reasoning)") == 2
