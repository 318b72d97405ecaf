import pytest

from tests.support.models import Answer
from tests.support.project import until

FEED = """<rss version="2.0"><channel><title>Harbour</title>
<item><title>Ferry [new]</title><link>https://example.com/ferry</link></item>
<item><title>Fares</title><link>https://example.com/fares</link></item>
</channel></rss>"""
SUMMARIES = {"work": [{"when": "Ferry", "text": "It moves."}, {"when": "Fares", "text": "They stay."}]}


def graph(project, edges, **nodes):
    """A node is an agent unless it is given, or is called q, each, all or out."""
    usual = {"q": "input", "each": "map", "all": "join", "out": "output"}
    names = [name for edge in edges for name in edge.split(" -> ")]
    declared = {name: {"type": usual.get(name, "agent"), **nodes.get(name, {})} for name in names}
    project.workflow({"model": "openai:m", "nodes": declared, "edges": edges})


def test_sections_follow_edge_order_and_wait_for_the_longer_branch(project):
    edges = ["q -> a -> b -> c -> all", "q -> d -> all", "all -> out"]
    graph(project, edges, all={"title": "On {{ inputs.text }}"}, c={"description": "The long way"})
    record = project.run("boats", replies={"a": "A", "b": "B", "c": "# Top\n## Next", "d": "D"})
    assert record["answer"] == "# On boats\n\n### The long way\n\n#### Top\n##### Next\n\n### d\n\nD"


def test_joins_in_series_each_fire_once(project):
    edges = ["q -> a -> b -> inner", "q -> inner", "inner -> c -> all", "q -> all", "all -> d -> out"]
    graph(project, edges, inner={"type": "join"})
    record = project.run("Q", replies={"a": "A", "b": "B", "c": "C", "d": "D"})
    assert (record["outputs"]["inner"], record["outputs"]["all"]) == (
        "### b\n\nB\n\n### q\n\nQ",
        "### c\n\nC\n\n### q\n\nQ",
    )


@pytest.mark.parametrize(("fields", "value"), [({}, [1]), ({"title": "T"}, "# T\n\n### q\n\n[1]")])
def test_one_arrival_passes_unchanged_unless_there_is_a_title(project, fields, value):
    graph(project, ["q -> all -> out"], q={"text": "{{ [1] }}"}, all=fields)
    assert project.run()["outputs"]["out"] == value


def test_a_map_with_no_task_does_not_hold_the_join_up(project):
    graph(project, ["q -> each -> work -> all -> out", "q -> a -> all"])
    assert project.run("", replies={"a": "A"})["answer"] == "A"


def test_with_no_arrival_even_a_titled_join_ends_its_branch(project):
    graph(project, ["q -> each -> work -> all -> out"], all={"title": "T"})
    assert project.run("", replies={})["status"] == "empty"


def test_tasks_stay_together_in_task_order_whichever_ends_first(project, model):
    graph(project, ["q -> a -> all", "q -> each -> work -> all", "q -> all -> out"], a={"prompt": "Aside"})

    def answer(prompt):
        if "*one*" in prompt:
            until(lambda: any("two" in sent for sent in model.prompts))
            return Answer("1", wait=0.2)
        return "2" if "two" in prompt else "A"

    model.answer = answer
    sections = ["### a", "A", "### \\*one\\*", "1", "### two", "2", "### q", "*one*\ntwo"]
    assert project.run("*one*\ntwo")["answer"] == "\n\n".join(sections)


@pytest.fixture
def digest(project):
    def run(*edges, **join):
        project.write("workflows/feed.xml", FEED)
        news = {"type": "fetch", "sources": [{"feed": "feed.xml"}]}
        graph(project, ["news -> each -> work -> all -> out", *edges], news=news, all=join)
        return project.run(replies=SUMMARIES)

    return run


def test_a_map_over_items_gives_the_items_with_their_results(digest):
    record = digest()
    ferry, fares = record["outputs"]["news"]
    assert record["outputs"]["all"] == [ferry | {"result": "It moves."}, fares | {"result": "They stay."}]
    assert record["answer"] == (
        "1. [Ferry \\[new\\]](https://example.com/ferry)\n   It moves.\n\n"
        "2. [Fares](https://example.com/fares)\n   They stay."
    )


def test_with_a_title_or_another_edge_items_head_their_sections(digest):
    sections = (
        "### [Ferry \\[new\\]](https://example.com/ferry)\n\nIt moves.\n\n"
        "### [Fares](https://example.com/fares)\n\nThey stay."
    )
    assert digest(title="News")["answer"] == f"# News\n\n{sections}"
    assert digest("q -> all")["answer"] == f"{sections}\n\n### q"
