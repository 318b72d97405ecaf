from tests.support.plugins import install  # noqa: F401 - a fixture
