from tests.support.rig import rig  # noqa: F401 - a fixture
