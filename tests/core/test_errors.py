import pytest

from runner.core.errors import suggest


@pytest.mark.parametrize("typed", ["breif", "workflows/brief", "./workflows/brief/workflow.yaml", "brief.yml"])
def test_a_typo_or_a_path_leads_to_the_name(typed):
    assert suggest(typed, ["brief", "digest"]) == "Did you mean 'brief'?"


def test_a_known_name_is_not_taken_for_a_path():
    assert suggest("America/Jamaica", ["Jamaica", "America/Jamaica"]) == "Did you mean 'America/Jamaica'?"
