import contextvars
import os

from runner.core.environment import environment, use_env_file, variable


def test_one_variable_reads_as_it_does_among_them_all(tmp_path):
    names = ("REAL", "BOTH", "EMPTIED", "FIRST", "SECOND", "UNSET")
    os.environ.update(REAL="real", BOTH="real", EMPTIED="")
    assert [variable(name) for name in names] == ["real", "real", "", "", "", ""]
    for file, text, expected in (
        ("one", "BOTH=file\nEMPTIED=file\nFIRST=one\n", ["real", "real", "", "one", "", ""]),
        ("two", "SECOND=two\n", ["real", "real", "", "", "two", ""]),
    ):
        (tmp_path / file).write_text(text)
        use_env_file(tmp_path / file)
        assert [variable(name) for name in names] == [environment().get(name, "") for name in names] == expected


def test_a_variable_that_another_repo_loaded_is_not_seen(tmp_path):
    (tmp_path / "ours").write_text("SHARED=ours\n")
    (tmp_path / "theirs").write_text("SHARED=theirs\nTHEIRS=theirs\n")
    use_env_file(tmp_path / "ours")
    contextvars.Context().run(use_env_file, tmp_path / "theirs")
    assert (os.environ["THEIRS"], variable("THEIRS"), variable("SHARED")) == ("theirs", "", "ours")
