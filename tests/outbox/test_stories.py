import pytest

from runner.content.html import to_html
from runner.content.items import make_item
from runner.outbox.stories import find_stories, with_endings
from runner.outbox.story_items import StoryItems
from runner.records.steps import Step

A, B, C = "https://a.example/1", "https://b.example/bø", "https://c.example/3"
ITEMS = [
    make_item(id="a", title="Bridge", source="town", url=A) | {"links": [{"url": A}, {"url": C}]},
    make_item(id="b", title="Ferry", source="port", url=B),
    make_item(id="c", title="The bridge", source="county", url=C),
    make_item(id="d", title="Fix the pump", source="git"),
    make_item(id="e", title="Stand-up", source="calendar") | {"all_day": False},
]


def stories_in(text):
    steps = [Step(key="k", node="news", scope="", position=[], value=ITEMS)]
    return find_stories(text.split("\n"), StoryItems(steps))


@pytest.mark.parametrize(
    ("ended", "claims"),
    [
        (f"## News\n\n- **[Bridge]({A})**  \n  Opens.  \n  *[town]({A}) · [county]({C}) · X*\n\n---", ["Opens."]),
        (f"1. [Bridge]({A})\n   Opens.  \n   *X*\n\n2. [Ferry]({B})  \n   *X*", ["Opens.", ""]),
        (f"- Roads\n  - It [opens]({A}?utm_source=x) soon.  \n    *X*\n- Weather", ["It opens soon."]),
        (f"- [Bridge]({A})\n  - One.\n  - Two.\n\n  *X*", ["One. Two."]),
        (f"### [Bridge]({A})\n\nOne.\n\nTwo.  \n*X*\n\n### [Ferry]({B})\n\n*X*\n\n## End", ["One. Two.", ""]),
        (f"Hello.\n\n[Bridge]({A}): opens.  \n*X*\n[Ferry]({B}): sails.  \n*X*\n\nBye.", ["opens.", "sails."]),
        (f"## A span\n\nIt opens.\n\n[Read more]({A})  \n*X*", ["It opens."]),
        (f"[Bridge]({A})\n\n```\ncode\n```\n\n*X*", [""]),
        (f"It opens. {A}  \n*X*", [f"It opens. {A}"]),
        ("- **Fix the pump**  \n  *git · abc · X*\n- **Stand-up**", [""]),
        ("Ferry: it sails.  \n*X*", ["it sails."]),
        (f"## Ferry\n\n- [Ferry]({B})  \n  *X*", [""]),
        (f"> - [Bridge]({A}) opens.  \n>   *X*", ["opens."]),
    ],
)
def test_each_story_gains_an_ending_and_nothing_else_changes(ended, claims):
    text = ended.replace(" · X", "")
    for ending in ("  \n>   *X*", "  \n    *X*", "  \n   *X*", "  \n  *X*", "  \n*X*", "\n\n  *X*", "\n\n*X*"):
        text = text.replace(ending, "")
    stories = stories_in(text)
    assert with_endings(text.split("\n"), [(story, "X") for story in stories]) == ended
    assert [story.claim for story in stories] == claims
    assert to_html(ended).count("X</em>") == len(claims)


@pytest.mark.parametrize(
    "text",
    ["", "Nothing much.", "[Other](https://other.example)", f"```\n{A}\n```", f"| a |\n|---|\n| [Bridge]({A}) |"],
)
def test_what_names_no_item_in_prose_is_no_story(text):
    assert stories_in(text) == []
