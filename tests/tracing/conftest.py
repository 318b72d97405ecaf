from tests.support.rig import rig  # noqa: F401 - a fixture
from tests.support.traces import otlp  # noqa: F401 - a fixture
