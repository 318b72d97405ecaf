import pytest

from runner.core.packages import standing_of
from tests.support.packages import lay_out


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    extras = [f"Provides-Extra: {name}" for name in ("Very_Fast", "all", "newer", "absent", "deep")]
    needs = {
        "very-fast": "tiny-base>=1",
        "all": "tiny-shout[all,very-fast]",
        "newer": "tiny-base>=2",
        "absent": "tiny-absent",
        "deep": "tiny-shout[absent]",
    }
    requires = [f"Requires-Dist: {need}; extra == '{extra}'" for extra, need in needs.items()]
    lay_out(tmp_path, "Tiny.Shout", "2.0rc1", *extras, *requires, "Requires-Dist: not a requirement")
    lay_out(tmp_path, "tiny-base", "1.5")
    lay_out(tmp_path, "tiny-odd", "banana")
    (tmp_path / "tiny_half-1.0.dist-info").mkdir()


FOUND = "Version 2.0rc1 is installed"


@pytest.mark.parametrize(
    ("requirement", "met", "message"),
    [
        ("tiny-shout", True, f"{FOUND}."),
        ("TINY_shout >= 1.9", True, f"{FOUND}."),
        ("tiny-shout>=2.0", False, f"{FOUND}, which does not fit."),
        ("tiny-shout[very.fast,all]", True, f"{FOUND}."),
        ("tiny-shout[fats]", False, f"{FOUND}, but tiny-shout has no extra 'fats'."),
        ("tiny-shout[newer]", False, f"{FOUND}, but the extra 'newer' needs tiny-base>=2."),
        ("tiny-shout[deep]", False, f"{FOUND}, but the extra 'absent' needs tiny-absent."),
        ("tiny-shout @ file:///a.whl", True, f"{FOUND}. Where it came from is not checked."),
        ("tiny-absent; python_version >= '3'", False, "It is not installed."),
        ("tiny-absent; python_version < '3'", True, "Its marker leaves this machine out."),
        ("tiny-half", False, "It is not installed."),
        ("tiny-odd", True, "Version banana is installed."),
        ("tiny-odd>=1", False, "Version banana is installed, which does not fit."),
    ],
)
def test_a_requirement_is_held_against_what_is_installed(site, requirement, met, message):
    standing = standing_of(requirement, {})
    assert (standing.met, standing.message) == (met, message)


def test_any_version_still_wants_the_package_and_those_of_its_extras(site):
    requirements = ("tiny-base==1", "tiny-shout[newer]", "tiny-shout[absent]", "tiny-absent")
    assert [standing_of(one, {}, any_version=True).met for one in requirements] == [True, True, False, False]


def test_an_upgrade_does_not_reach_what_was_imported_before_it(site):
    standing = standing_of("tiny-base>=1.5", {"Tiny_Base": "1.0"})
    assert (standing.met, standing.installable) == (False, False)
    assert standing.message.endswith("this process has imported 1.0. Restart it.")
    assert standing_of("tiny-base>=1", {"Tiny_Base": "1.0"}).met
