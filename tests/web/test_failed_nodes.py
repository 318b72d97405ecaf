from tests.support.flows import flow, node


def test_a_runs_page_shows_what_left_by_an_error_port(site, project):
    project.workflow(flow("q -> a -> out, a.error -> out2", a=node("agent", on_error="route")))
    record = project.run("Hello", replies={"a": [{"error": 400}]})
    page = site.api.get(f"/runs/{record['id']}").text
    assert "400" in page.partition("this left by <code>error</code>")[2].partition("</pre>")[0]
