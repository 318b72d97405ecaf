import os
import socket

import pytest

from runner.core.deadline import Deadline
from runner.inference import encoder
from runner.inference.catalog import MODELS
from runner.nodes.rank.meaning import Meanings
from runner.nodes.rank.merging import clues_of, merge
from runner.records.stories import Report
from tests.support.flows import flow, node
from tests.support.news import feed, story, titles

MAYOR, REWORDED = "Former mayor jailed for six years over bribes", "Ex-mayor is given 6 years for taking kickbacks"
PLANNER, BREAD, MOSS = "PostgreSQL gets a faster query planner", "Bakery wins bread prize", "Moss found on roof"


@pytest.fixture
def day(project):
    def run(a=(), b=(), *, new_only=False, **fields):
        for name, stories in {"a": a, "b": b}.items():
            project.write(f"workflows/{name}.json", feed(name, *stories))
        news = node("fetch", new_only=new_only, sources=[{"feed": f"{name}.json"} for name in "ab"])
        project.workflow(flow("news -> best -> out", news=news, best=node("rank", **fields)))
        return project.run()

    return run


@pytest.fixture
def offline(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        os.environ["HF_ENDPOINT"] = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        os.environ["XDG_CACHE_HOME"] = str(tmp_path / "cache")
        yield


@pytest.mark.real_model
def test_a_reworded_story_merges_only_by_meaning_and_keeps_both_links(day):
    a, b = [story(MAYOR, "https://a.example/1")], [story(REWORDED, "https://b.example/1")]
    assert len(titles(day(a, b))) == 2
    record = day(a, b, merge="meaning")
    [item] = record["outputs"]["best"]
    assert sorted(link["url"] for link in item["links"]) == ["https://a.example/1", "https://b.example/1"]
    assert (record["status"], record["calls"]) == ("succeeded", [])


@pytest.mark.real_model
def test_yesterdays_story_does_not_come_back_from_another_outlet(day):
    day([MAYOR], new_only=True)
    assert titles(day([MAYOR], [REWORDED, MOSS], new_only=True, merge="meaning")) == [MOSS]


@pytest.mark.real_model
@pytest.mark.parametrize(
    "pair",
    [
        ("Council approves Riverton bridge repair", "Council rejects Riverton bridge repair"),
        ("Norvik Bank raises interest rates", "Norvik Bank cuts interest rates"),
        ("Riverton ferry fire injures three", "Riverton ferry fire injures 12"),
        ("Halden buys Brightwell for $2m", "Halden buys Brightwell for $2bn"),
        ("The Quillon podcast, episode 41: memory", "The Quillon podcast, episode 42: memory"),
        ("Court rules city scooter rentals legal", "Court rules city scooter rentals illegal"),
        ("Центробанк повысил ключевую ставку", "Центробанк снизил ключевую ставку"),
        ("Le Sénat adopte la réforme des retraites", "Le Sénat rejette la réforme des retraites"),
        ("Weekly update", "Weekly update"),
    ],
)
def test_titles_that_are_close_but_differ_stay_apart(pair):
    meanings = Meanings(encoder.load(MODELS["embedder"], lambda *_: None, Deadline()), Deadline())
    reports = [Report(f"feed {n}", f"https://{n}.example/", title, None) for n, title in enumerate(pair)]
    assert merge(clues_of(reports), meanings) == [[0], [1]]


@pytest.mark.real_model
def test_about_orders_by_closeness_and_does_not_change_merging(day):
    record = day([MOSS, MAYOR, BREAD], [REWORDED, PLANNER], about="relational databases, {{ 'baking' }}")
    assert (set(titles(record)[:2]), len(titles(record)), record["calls"]) == ({PLANNER, BREAD}, 5, [])


def test_without_the_model_a_run_is_degraded_and_words_decide(day, offline):
    record = day([MOSS, MAYOR, PLANNER], [REWORDED], merge="meaning", about="query planners")
    assert (record["status"], titles(record)[0], len(titles(record))) == ("degraded", PLANNER, 4)
    assert "Cannot download the embedded model all-MiniLM-L6-v2" in str(record["warnings"])


def test_interests_in_another_script_need_no_model(day, offline):
    record = day([MOSS, "Новая станция метро"], about="метро")
    assert (record["status"], titles(record)[0]) == ("succeeded", "Новая станция метро")
