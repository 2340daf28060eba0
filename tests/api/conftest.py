import pytest

from lafz.api.app import create_app
from tests.processes import listening


@pytest.fixture(scope="package")
def address(engine):
    """Of a real server with the shipped models, for real clients."""
    with listening(create_app(engine)) as url:
        yield url
