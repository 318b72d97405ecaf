import os

import pytest

from runner.cli.markdown import print_markdown

LONG = "https://example.com/" + "part_of/" * 20 + "?a=1&b=2"


@pytest.fixture
def shown(capsys):
    os.environ["COLUMNS"] = "40"

    def show(text):
        print_markdown(text)
        return [line.rstrip() for line in capsys.readouterr().out.strip("\n").splitlines()]

    return show


def test_prose_is_wrapped_and_an_address_is_not(shown):
    text = f"1. [Ferry times change]({LONG})\n   It leaves at six from May, and at seven before then."
    assert shown(text) == [
        " 1 Ferry times change",
        f"   ({LONG}) It",
        "   leaves at six from May, and at seven",
        "   before then.",
    ]


@pytest.mark.parametrize(
    "text", ["See {}", "`{}`", "### [Title]({})", "> - - - - - - {}", "| a | b |\n|---|---|\n| {} | some words |"]
)
def test_an_address_is_whole_wherever_it_stands(shown, text):
    printed = "\n".join(shown(text.format(LONG)))
    assert (printed.count(LONG), printed.count("example"), max(printed) < "\U000f0000") == (1, 1, True)


def test_text_cannot_pose_as_an_address(shown):
    assert shown("\U000f0000 https://a.example") == ["\ufffd https://a.example"]
