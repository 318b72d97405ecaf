import inspect

import pytest

from runner.ledger import codec


@pytest.mark.parametrize("name", [name for name, one in vars(codec).items() if isinstance(one, codec.Codec)])
def test_every_field_has_a_stored_key(name):
    one = getattr(codec, name)
    assert sorted(one.fields.values()) == sorted(inspect.signature(one.kind).parameters)


def test_a_renamed_field_keeps_its_stored_key():
    step = codec.STEP.decode({"key": "a@0", "node": "a", "scope": "", "position": [0], "trouble": ["source", "Down."]})
    assert step.branch_error == codec.STEP.encode(step)["trouble"] == ["source", "Down."]
