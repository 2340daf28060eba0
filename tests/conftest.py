import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings

from lafz import Lafz
from lafz.api.app import create_app
from lafz.engine.engine import Engine
from lafz.engine.settings import Settings
from tests import tiny_language
from tests.processes import RedisServer, clean_environment, listening, require

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--require-programs",
        action="store_true",
        help="fail, not skip, without a program that a test needs",
    )


@pytest.fixture(autouse=True, scope="session")
def _no_settings_from_the_shell(tmp_path_factory):
    folder = tmp_path_factory.getbasetemp()
    shared = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    with clean_environment():
        # The tests share their indexes, and leave the user's cache alone.
        os.environ["XDG_CACHE_HOME"] = str(shared)
        yield


@pytest.fixture(scope="session")
def engine():
    """The shipped models."""
    return Engine(Settings(device="cpu"))


@pytest.fixture(scope="session")
def shipped(engine):
    """Each model by its name."""
    return {model.name: model for model in engine.models}


@pytest.fixture(scope="session")
def library():
    return Lafz(device="cpu")


@pytest.fixture(scope="session")
def client(engine):
    return TestClient(create_app(engine))


@pytest.fixture(scope="session")
def address(engine):
    """The address of a real server with the shipped models, for real clients."""
    with listening(create_app(engine)) as url:
        yield url


@pytest.fixture(scope="session")
def ask(client):
    def post(route, **body):
        response = client.post(f"/{route}", json=body)
        assert response.status_code == 200, response.text
        return response.json()

    return post


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A tiny model, trained and exported by the real command."""
    folder = tmp_path_factory.mktemp("tiny")
    recipe = tiny_language.write_data(folder)
    command = [sys.executable, "-m", "lafz_training", "run", recipe.name, "--data", "."]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    return SimpleNamespace(folder=folder, recipe=recipe, bundle=folder / "bundles/tiny", run=run)


@pytest.fixture
def redis_server(request, tmp_path):
    require(request, "redis-server")
    server = RedisServer(tmp_path)
    yield server
    server.kill()
