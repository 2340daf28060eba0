"""Real servers, under overload, signals and awkward callers."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from tests.processes import connect, eventually, is_listening, metric, serving
from tests.samples import ONE_MODEL, TINY, alike, nonsense
from tests.tiny_language import VERB_OF, misspell

HEAD = "POST /spellcheck HTTP/1.1\r\nHost: lafz\r\nContent-Type: application/json\r\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("faults"), LAFZ_MAX_QUEUE="150", **ONE_MODEL) as client:
        yield client


def start_long_check(client):
    body, caller = json.dumps({"text": nonsense(8_500)}), connect(client)
    caller.sendall(f"{HEAD}Content-Length: {len(body)}\r\n\r\n{body}".encode())
    return caller


def test_overload_is_a_429_and_the_work_of_callers_who_left_is_dropped(server):
    begun = metric(server, "lafz_batch_size_count", lane="long")
    with start_long_check(server):
        eventually(lambda: metric(server, "lafz_batch_size_count", lane="long") == begun + 1)
        with start_long_check(server):
            eventually(lambda: metric(server, "lafz_queue_depth") == 1)
            refusal = server.post("/spellcheck", json={"text": nonsense(8_500)})
            assert (refusal.status_code, refusal.json()["code"]) == (429, "overloaded")
            assert refusal.headers["retry-after"] == "1"
            assert server.get("/health/ready").is_success
            for route in ("/predict-next", "/spellcheck"):
                assert server.post(route, json={"text": "aap kaise"}).is_success
        eventually(lambda: metric(server, "lafz_dropped_total") == 1)
    eventually(lambda: metric(server, "lafz_dropped_total") == 2)
    lookups = metric(server, "lafz_cnnvec_lookups_total")
    assert server.post("/predict-next/batch", json={"requests": [{"text": "ye"}] * 2}).is_success
    # The batch shares the long checks' lane, so they have ended, and with most words unread.
    assert metric(server, "lafz_cnnvec_lookups_total") - lookups < 8_500
    assert metric(server, "lafz_batch_size_count", lane="long") == begun + 2


def test_concurrent_callers_get_the_answers_that_they_get_alone(server):
    def ask(text):
        return server.post("/predict-next", json={"text": text}).json()

    texts = [f"{word} kya" for word in nonsense(96).split()[::2]]
    with ThreadPoolExecutor(32) as pool:
        together = list(pool.map(ask, texts))
    assert together == alike(list(map(ask, texts)))


@pytest.mark.parametrize(
    "start",
    [
        "Content-Length: 1000000000\r\n\r\n",
        f"Transfer-Encoding: chunked\r\n\r\n{10**9:x}\r\n{' ' * (2**21 + 1)}",
    ],
    ids=["stated", "chunked"],
)
def test_a_large_body_is_refused_before_it_ends(server, start):
    with connect(server) as caller:
        caller.sendall(f"{HEAD}{start}".encode())
        assert caller.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize("route", ["/predict-next", "/spellcheck", "/classify", "/classify/batch"])
def test_a_huge_word_deep_nesting_and_half_an_emoji_are_answered(server, route):
    def status(content):
        headers = {"Content-Type": "application/json"}
        return server.post(route, content=content, headers=headers).status_code

    assert status(json.dumps({"text": "a" * 100_000})) == (422 if "batch" in route else 200)
    assert status('{"text": ' + "[" * 1_000_000) == 400
    assert status('{"text": "ye \\ud83d"}') == 422


def test_no_request_from_the_schema_gets_a_500_or_an_answer_outside_it(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.base_url}/openapi.json"]
    options = ["--checks", f"{checks},response_schema_conformance", "--seed", "1"]
    size = ["--max-examples", os.environ.get("SCHEMA_EXAMPLES", "20")]
    run = subprocess.run(
        [*command, *options, *size],
        cwd=tmp_path,
        env={**os.environ, "no_proxy": "127.0.0.1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert metric(server, "lafz_requests_total", route="/fill-mask") > 0
    print(run.stdout)


@pytest.mark.parametrize("workers", ["1", "2"])
def test_sigterm_finishes_the_requests_in_flight(tmp_path, workers):
    with serving(tmp_path, LAFZ_WORKERS=workers, **TINY) as server, ThreadPoolExecutor() as pool:
        text = " ".join(misspell(word) for word in list(VERB_OF) * 60)
        answer = pool.submit(server.post, "/spellcheck", json={"text": text})
        eventually(lambda: metric(server, "lafz_batch_size_count"))
        server.process.terminate()
        assert len(answer.result().json()["errors"]) > 1000
        server.process.wait(60)


def test_a_dead_worker_is_replaced_and_the_metrics_cover_all_workers(tmp_path):
    def started():
        lines = map(json.loads, (tmp_path / "server.log").read_text().splitlines())
        return [line["worker"] for line in lines if "startup complete" in line["message"]]

    def predict(times):
        for _ in range(times):
            url = f"{server.base_url}/predict-next"
            assert httpx2.post(url, json={"model": "tiny"}, trust_env=False).is_success

    with serving(tmp_path, LAFZ_WORKERS="2", **TINY) as server:
        eventually(lambda: len(started()) == 2)
        first, second = started()
        for resting in (first, second):
            os.kill(resting, signal.SIGSTOP)
            predict(3)
            os.kill(resting, signal.SIGCONT)
        eventually(lambda: metric(server, "lafz_requests_total", route="/predict-next") == 6)
        os.kill(first, signal.SIGKILL)
        eventually(lambda: len(started()) == 3)
        os.kill(second, signal.SIGKILL)
        predict(1)
        eventually(lambda: metric(server, "lafz_requests_total", route="/predict-next") == 7)
        server.process.kill()
        eventually(lambda: not is_listening(server))
