from runner.content.text import controls_as_spaces, printable, without_controls

OUTSIDE = "a\x1b[2J\r\n\tb\rc\ud800\uffff\ufeff"


def test_outside_text_cannot_drive_a_terminal():
    assert printable(OUTSIDE) == "a\ufffd[2J\n\tb\ufffdc\ufffd\ufffd\ufeff"


def test_a_page_gets_spaces_for_controls():
    assert controls_as_spaces(OUTSIDE) == "a [2J\r\n\tb\rc  \ufeff"


def test_what_is_read_loses_its_controls():
    assert without_controls(OUTSIDE) == "a[2J\r\n\tb\rc"
