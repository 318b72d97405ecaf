import pytest

from tests.support.web import Reply, serve


@pytest.fixture
def site():
    """It answers each request with its number."""
    with serve() as server:
        server.routes["*"] = lambda _: Reply(f'{{"id": {len(server.requests)}}}', 201)
        yield server
