import hypothesis
import hypothesis.strategies as st
import pytest

from runner.nodes.rank.merging import clues_of, merge
from runner.records.stories import Report


def stories(*titles):
    return merge(
        clues_of([Report(f"feed {n}", f"https://{n}.example/", title, None) for n, title in enumerate(titles)])
    )


@pytest.mark.parametrize(
    "titles",
    [
        ("Quillon 3.2 released", "Announcing Quillon v3.2.0", "Quillon 3.2 is out"),
        ("Bridge reopens", "BRIDGE REOPENS!", "Bridge reopens | Gazette"),
        ("Café ferme à Lyon", "Cafe\u0301 ferme a\u0300 Lyon"),
        ("Halden buys Brightwell for $2bn", "Brightwell acquired by Halden for $2 billion"),
        ("Riverton library faces funding squeeze this year", "Riverton library faces funding gap this year"),
        ("French port workers call for strike ballot", "Port workers in France urge strike ballot"),
        ("Halden chief steps down over bail-out", "Halden boss resigns over bailout"),
        ("В Казани открыли новую станцию метро", "Новая станция метро открылась в Казани"),
        ("市议会批准河滨大桥维修计划", "河滨大桥维修计划获市议会批准"),
        ("ミライ電機が新型バッテリーを発表", "新型バッテリー、ミライ電機が発表"),
        ("दिल्ली में भारी बारिश से यातायात ठप", "भारी बारिश से दिल्ली में यातायात ठप"),
    ],
)
def test_wordings_of_one_story_merge(titles):
    assert stories(*titles) == [list(range(len(titles)))]


@pytest.mark.parametrize(
    "titles",
    [
        ("X 3.2 released", "Y 3.2 released", "X 3.3 released", "X 3.2.1 released", "X 3.2 beta released"),
        ("Council approves bridge repair", "Council rejects bridge repair", "Council approves school repair"),
        ("Riverton harbour ferry fares rise next year", "Riverton harbour ferry fares fall next year"),
        ("Riverton tap water is safe to drink, tests show", "Riverton tap water is unsafe to drink, tests show"),
        ("Ferrite compiler toolkit adds native threads", "Quillon compiler toolkit adds native threads"),
        ("Le Sénat adopte la réforme des retraites", "Le Sénat rejette la réforme des retraites"),
        ("Zenith will sell its chip unit", "Zenith won't sell its chip unit"),
        ("v1.4.0", "v1.4.0", "Weekly update", "Weekly update", "", "", "!?", "!?"),
        ("星河科技发布新一代芯片", "远山电子发布新一代芯片"),
    ],
)
def test_stories_that_look_alike_stay_apart(titles):
    assert stories(*titles) == [[place] for place in range(len(titles))]


def test_a_title_with_no_place_does_not_bridge_two_places():
    titles = [f"Strong earthquake strikes off {place} coast" for place in ("the", "Tamora", "Velia")]
    assert stories(*titles) == [[0, 1], [2]]


def test_two_entries_of_one_site_must_not_fill_a_blank_in_two_ways():
    titles = [f"Speed up the nightly export of {what} tables" for what in ("billing", "audit")]
    reports = [Report("log", f"https://log.example/{n}", title, None) for n, title in enumerate(titles)]
    assert merge(clues_of(reports)) == [[0], [1]]


def test_a_vague_title_does_not_bridge_two_stories():
    titles = ("Quillon compiler toolkit released", *(f"Quillon compiler toolkit {v} released" for v in ("3.2", "3.3")))
    assert stories(*titles) == [[0, 1], [2]]


@pytest.mark.parametrize(
    ("titles", "count"), [(("Ferry late", "Delay"), 1), (("App 1.1", "App 1.2"), 2), (("Moss", "Tides", "Owls"), 3)]
)
def test_one_page_is_one_story_unless_a_source_lists_entries_there(titles, count):
    assert (
        len(merge(clues_of([Report("a", f"https://a.example/log#{title}", title, None) for title in titles]))) == count
    )


@pytest.mark.long
@hypothesis.given(st.lists(st.text(max_size=30) | st.text("ab 1.2?|-%市ก́", max_size=12), max_size=6))
def test_any_titles_are_each_in_exactly_one_story(titles):
    assert sorted(place for story in stories(*titles) for place in story) == list(range(len(titles)))
