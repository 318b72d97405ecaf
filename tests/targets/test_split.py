import random
import re
from itertools import count
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from runner.content.html import parse
from runner.targets.notify import markup
from runner.targets.notify.outline import outline
from runner.targets.notify.split import length, split


def parts(text, limit, written_as=markup.DISCORD, title=""):
    return split(outline(parse(text), title), written_as, lambda part: length(part) <= limit)


@pytest.mark.parametrize(
    ("text", "limit", "expected"),
    [
        ("a b\n\nc d e\nf", 10, ["a b", "c d e\nf"]),
        ("a b\n\n# c\n\nd e f", 12, ["a b", "# c\n\nd e f"]),
        ("1. a\n   b\n2. c\n   d", 15, ["1. a\n   b", "2. c\n   d"]),
        ("a **b c** d", 8, ["a", "**b c**", "d"]),
        ("**a b c d**", 8, ["**a b**", "**c d**"]),
        ("> a b c", 5, ["> a b", "> c"]),
        ("aa \\# b", 4, ["aa", "\\# b"]),
        ("```\na\n b\nc\n```", 12, ["```\na\n b\n```", "```\nc\n```"]),
        ("`a b c`", 5, ["`a b`", "`c`"]),
        ("a [b c](http://e.io) d", 20, ["a", "[b c](<http://e.io>)", "d"]),
        ("[a long label](http://e.io)", 14, ["a long label", "<http://e.io>"]),
        ("[a](http://e.io/0123456789)", 12, ["a", "http://e.io/", "0123456789"]),
        ("你好。世界很大。", 6, ["你好。", "世界很大。"]),
    ],
)
def test_cuts_at_the_best_place_and_closes_markup(text, limit, expected):
    assert parts(text, limit) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\\![b](http://e.io)", "a\\![b](http://e.io)"),
        ("[a\\](http://x.io) \\[b](http://e.io)", "[a\\]\u200b(http://x.io) \\[b](http://e.io)"),
        ("````\n```\n````", "```\n`\u200b`\u200b`\n```"),
        ("`` a`b ``", "a\\`b"),
        ("2027.", "2027\\."),
    ],
)
def test_text_cannot_become_markup(text, expected):
    assert parts(text, 100, markup.MARKDOWN) == [expected]


def test_a_title_is_not_said_twice():
    assert [parts("# A\n\nb", 50, title=title) for title in "AB"] == [["# A\n\nb"], ["# B\n\n# A\n\nb"]]


class Document:
    """Random Markdown that knows its own words and links."""

    def __init__(self, seed):
        self.dice, self.numbers, self.words, self.links = random.Random(seed), count(), [], []
        self.text = "\n\n".join(self.block() for _ in range(self.dice.randint(1, 8)))

    def some(self, make, most, between=" "):
        return between.join(make() for _ in range(self.dice.randint(1, self.dice.choice([1, most]))))

    def word(self):
        ending = self.dice.choice(["", "", "", "æ", "&x", "<y", "🫐z", "@all", "字" * self.dice.choice([3, 3, 3, 150])])
        self.words.append(f"w{next(self.numbers)}{ending}")
        return self.words[-1]

    def span(self):
        kind = self.dice.choice(["", "", "**", "*", "~~", "`", "link"])
        if kind != "link":
            return kind + self.some(self.word, 15) + kind
        label, url = f"l{next(self.numbers)} label", f"https://e.example/{next(self.numbers)}?a=1&b=2"
        self.words.append(label)
        self.links.append((url, label))
        return f"[{label}]({url})"

    def line(self):
        return self.some(self.span, 8)

    def block(self):
        return self.dice.choice(
            [
                lambda: self.some(self.line, 3, "\n"),
                lambda: f"## {self.some(self.word, 5)}",
                lambda: f"> {self.line()}",
                lambda: self.some(lambda: f"- {self.line()}\n  - {self.line()}", 4, "\n"),
                lambda: "```\n" + self.some(lambda: self.some(self.word, 20), 8, "\n") + "\n```",
            ]
        )()


def read_html(part):
    """Parsing fails unless every tag and entity is whole."""
    tree = ElementTree.fromstring(f"<part>{part}</part>")
    return "".join(tree.itertext()), [(link.get("href"), link.text) for link in tree.iter("a")]


def read_discord(part):
    assert part.count("```") % 2 == 0
    return read_html(MarkdownIt().enable("strikethrough").render(part))


def read_slack(part):
    part = re.sub(r"<([^<>|]+)\|([^<>]+)>", r'<a href="\1">\2</a>', re.sub("(?m)^> ", "", part))
    part = re.sub(r"(?s)```\n(.*?)\n```", r"\1", part)
    for mark in "*_~`":
        part = re.sub(rf"[{mark}](\S(?:.*?\S)??)[{mark}]", r"\1", part)
    return read_html(part)


@pytest.mark.long
@pytest.mark.parametrize(
    ("written_as", "read"),
    [(markup.SLACK, read_slack), (markup.DISCORD, read_discord), (markup.TELEGRAM, read_html)],
    ids=["slack", "discord", "telegram"],
)
def test_nothing_is_lost_and_no_part_is_too_long_or_broken(written_as, read):
    split_ones = 0
    for seed in range(60):
        document, limit = Document(seed), (120, 300, 2000)[seed % 3]
        found = parts(document.text, limit, written_as)
        shown, links = zip(*map(read, found), strict=True)
        assert max(len(part.encode("utf-16-le")) for part in found) <= 2 * limit, seed
        assert re.sub(r"[\s•│\u200b]", "", "".join(shown)) == "".join(document.words).replace(" ", ""), seed
        assert [link for own in links for link in own] == document.links, seed
        assert parts(document.text, limit, written_as) == found, seed
        split_ones += len(found) > 1
    assert split_ones > 30


@pytest.mark.long
def test_parts_end_between_stories_and_never_with_a_heading():
    for seed in range(40):
        dice = random.Random(seed)
        stories = [f"- **s{n}**  \n  {'word ' * dice.randint(1, 30)}end  \n  *by{n}*" for n in range(12)]
        text = "\n\n".join(["# Day", *(f"## H{n}\n\n{one}" if n % 3 == 0 else one for n, one in enumerate(stories))])
        found = parts(text, dice.randint(220, 600))
        assert len(found) > 1
        assert all(re.fullmatch(r"(?s)(#|- \*\*s).*\*by\d+\*", part) for part in found), seed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## H\n\n- aa bb cc dd ee ff", ["## H\n\n- aa bb cc", "dd ee ff"]),
        ("## H\n\n- aa bb cc dd", ["## H", "- aa bb cc dd"]),
        ("aaaa bbbb\n\n---\n\n- c", ["aaaa bbbb", "———\n\n- c"]),
    ],
)
def test_a_heading_stands_alone_only_to_keep_a_story_whole(text, expected):
    assert parts(text, 16) == expected


def test_a_table_in_columns_has_its_head_in_every_part():
    pieces = outline(parse("|name|n|\n|-|-:|\n|東京|1|\n|b|22|\n|c|3|"), table_width=8)
    assert split(pieces, markup.DISCORD, lambda part: len(part) <= 44) == [
        "```\nname   n\n----  --\n東京   1\nb     22\n```",
        "```\nname   n\n----  --\nc      3\n```",
    ]


def test_a_wide_table_names_its_columns_in_every_row():
    assert parts("|name|n|note|\n|-|-|-|\n|a|1||\n|b|2|x|", 100) == [
        "- name: **a** · n: 1\n- name: **b** · n: 2 · note: x"
    ]
