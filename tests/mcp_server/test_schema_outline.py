import pytest

from runner.core.errors import Refused
from runner.language.schemas import FILES
from runner.mcp_server.file_tools import schema


@pytest.mark.parametrize("kind", FILES)
def test_every_outlined_part_can_be_had_in_full(project, kind):
    short = schema(project.root, kind)
    for name in short["outlined"]:
        assert len(str(schema(project.root, kind, [name])["schema"])) > len(str(short["schema"]))
    assert short["schema"]["title"] == f"Cronograph {kind}"


def test_too_much_or_an_unknown_part_is_refused(project):
    with pytest.raises(Refused, match="fewer"):
        schema(project.root, "workflow", schema(project.root, "workflow")["outlined"])
    with pytest.raises(Refused, match="Did you mean 'agent'"):
        schema(project.root, "workflow", ["agnet"])


def test_a_part_that_repeats_the_fields_fits_by_describing_each_once(project):
    fields = schema(project.root, "schedule", ["for_each", "environments"])["schema"]["properties"]
    repeated = fields["for_each"]["additionalProperties"]["properties"]["overlap"]
    assert fields["overlap"] == repeated | {"description": FILES["schedule"].fields()["overlap"].doc}
    assert "description" not in repeated
