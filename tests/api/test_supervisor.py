"""Two real workers, one of which is lost."""

import json
import os
import shutil
import signal
import sys

import pytest

from tests.processes import eventually, metric, serving
from tests.samples import FIRST_FORMAT_BUNDLE, TINY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sends signals")


def workers_that_logged(folder, words):
    lines = (folder / "server.log").read_text().splitlines()
    return [json.loads(line)["worker"] for line in lines if words in line and line.endswith("}")]


def started(folder):
    return workers_that_logged(folder, "startup complete")


def predict(server):
    headers = {"Connection": "close"}
    return server.post("/predict-next", json={"model": "tiny"}, headers=headers).status_code


def test_a_replacement_that_cannot_start_is_tried_again_and_stops_nobody(tmp_path):
    bundle = shutil.copytree(FIRST_FORMAT_BUNDLE, tmp_path / "tiny")
    # With threads of its own, each worker loads the models itself.
    variables = TINY | {"LAFZ_MODELS": str(bundle), "LAFZ_THREADS": "2"}
    with serving(tmp_path, **variables, LAFZ_WORKERS="2") as server:
        eventually(lambda: len(started(tmp_path)) == 2)
        bundle.rename(tmp_path / "away")
        os.kill(started(tmp_path)[0], signal.SIGKILL)
        eventually(lambda: workers_that_logged(tmp_path, "ended with status 3"))
        assert predict(server) == 200
        (tmp_path / "away").rename(bundle)
        eventually(lambda: len(started(tmp_path)) == 3)
        assert (predict(server), server.process.poll()) == (200, None)


def test_workers_share_the_models_that_loaded_once_and_fill_a_late_redis(tmp_path, redis_server):
    bundle = shutil.copytree(FIRST_FORMAT_BUNDLE, tmp_path / "tiny")
    variables = TINY | {"LAFZ_MODELS": str(bundle), "LAFZ_REDIS_URL": redis_server.url}
    redis_server.client.client_pause(600_000, all=False)
    with serving(tmp_path, **variables, LAFZ_WORKERS="2", LAFZ_DEVICE="cpu") as server:
        eventually(lambda: len(started(tmp_path)) == 2)
        shutil.rmtree(bundle)
        for worker in started(tmp_path):
            os.kill(worker, signal.SIGKILL)
        eventually(lambda: len(started(tmp_path)) == 4)
        assert (predict(server), len(workers_that_logged(tmp_path, "Loaded tiny"))) == (200, 1)
        redis_server.client.client_unpause()
        eventually(lambda: server.get("/health/ready").json()["cache_filled"])


def test_the_metrics_return_after_their_folder_is_deleted(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    with serving(tmp_path, **TINY, LAFZ_WORKERS="2", TMPDIR=str(scratch)) as server:
        eventually(lambda: len(started(tmp_path)) == 2)
        shutil.rmtree(next(scratch.glob("lafz-metrics-*")))
        assert server.get("/metrics", headers={"Connection": "close"}).status_code == 200
        eventually(lambda: len(workers_that_logged(tmp_path, "Finished server")) == 2)
        assert {predict(server) for _ in range(9)} == {200}
        eventually(lambda: metric(server, "lafz_requests_total", route="/predict-next") == 9)
