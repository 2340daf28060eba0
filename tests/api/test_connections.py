"""Real servers, with callers that offer other protocols, stall, or outlast a shutdown."""

import json
import re
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest

from tests.processes import (
    connect,
    eventually,
    free_port,
    is_listening,
    metric,
    require,
    serving,
    wait_for,
)
from tests.samples import TINY
from tests.tiny_language import VERB_OF, misspell

BODY = b'{"model": "tiny"}'
HEAD = b"POST /predict-next HTTP/1.1\r\nHost: lafz\r\nContent-Length: %d\r\n" % len(BODY)
OFFER = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n\r\n"
LONG_BATCH = {"requests": [{"text": " ".join(map(misspell, [*VERB_OF] * 200))}] * 20}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("connections")
    with serving(folder, LAFZ_PATIENCE_SECONDS="1", **TINY) as client:
        client.log = folder / "server.log"
        yield client


def all_said(caller):
    return b"".join(iter(lambda: caller.recv(2**16), b""))


def test_curls_offer_of_http2_is_passed_over(request, server):
    require(request, "curl")
    command = ["curl", "-s", "--noproxy", "*", "--http2", f"{server.base_url}/predict-next"]
    run = subprocess.run([*command, "--json", BODY], capture_output=True, check=True)
    assert json.loads(run.stdout)["predictions"]


@pytest.mark.parametrize("cut", [9, len(HEAD + OFFER), len(HEAD + OFFER) + 5])
def test_each_request_of_a_connection_may_make_the_offer(server, cut):
    sent = (HEAD + OFFER + BODY) * 2 + HEAD + b"Connection: close\r\n\r\n" + BODY
    with connect(server) as caller:
        caller.sendall(sent[:cut])
        time.sleep(0.05)
        caller.sendall(sent[cut:])
        assert re.findall(rb"HTTP/1.1 (\d+)", all_said(caller)) == [b"200"] * 3


def test_an_offer_of_a_websocket_logs_no_text(server):
    headers = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    headers["Sec-WebSocket-Key"] = "dGhlIHNhbXBsZSBub25jZQ=="
    assert server.get("/v2/check?language=gu&text=private", headers=headers).is_success
    assert "private" not in server.log.read_text()


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        (b"", b""),
        (HEAD, b""),
        (HEAD + b"\r\n" + BODY[:5], b"HTTP/1.1 408"),
        (HEAD + b"\r\n" + BODY + b"POST /", b"HTTP/1.1 200"),
        (b"CONNECT lafz:1 HTTP/1.1\r\n\r\n", b"HTTP/1.1 400"),
    ],
    ids=["nothing", "headers", "body", "second request", "tunnel"],
)
def test_a_caller_who_stalls_is_dropped(server, sent, said):
    with connect(server) as caller:
        caller.sendall(sent)
        assert all_said(caller)[:12] == said


@pytest.mark.parametrize("workers", ["1", "2"])
def test_sigterm_closes_the_port_and_nothing_outlives_the_grace_period(tmp_path, workers):
    with (
        serving(tmp_path, LAFZ_WORKERS=workers, LAFZ_GRACE_SECONDS="3", **TINY) as server,
        connect(server) as stalled,
        ThreadPoolExecutor() as pool,
    ):
        stalled.sendall(HEAD + b"\r\n" + BODY[:5])
        answer = pool.submit(server.post, "/spellcheck/batch", json=LONG_BATCH)
        eventually(lambda: metric(server, "lafz_batch_size_count"))
        server.process.terminate()
        eventually(lambda: not is_listening(server))
        assert not answer.done()
        assert (answer.result().status_code, answer.result().json()["code"]) == (
            503,
            "shutting_down",
        )
        server.process.wait(20)


def test_nginx_retries_a_hung_replica_waits_for_long_work_and_logs_no_text(request, tmp_path):
    require(request, "nginx")
    with ExitStack() as stack:
        replicas, port = [stack.enter_context(serving(tmp_path, **TINY)) for _ in "12"], free_port()
        site = (Path(__file__).parents[2] / "deploy/nginx.conf").read_text()
        changes = {":8000": f":{port}", " 20s": " 1s", "/var/log/nginx": str(tmp_path)}
        changes |= {f":800{n}": f":{one.base_url.port}" for n, one in enumerate(replicas, 1)}
        site = re.sub("|".join(changes), lambda found: changes[found[0]], site)
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        site += (
            "".join(f"{kind}_temp_path {kind};" for kind in kinds) + "client_body_buffer_size 3m;"
        )
        main = f"daemon off; master_process off; pid pid; events {{}} http {{ {site} }}"
        (tmp_path / "nginx.conf").write_text(main)
        nginx = subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "errors.log"])
        stack.callback(nginx.wait)
        stack.callback(nginx.terminate)
        proxy = stack.enter_context(
            httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120)
        )
        wait_for(nginx, lambda: proxy.get("/health/live").is_success)

        for replica in replicas:
            replica.process.send_signal(signal.SIGSTOP)
            stack.callback(replica.process.send_signal, signal.SIGCONT)
        with ThreadPoolExecutor() as pool:
            large = pool.submit(
                proxy.post, "/predict-next", json={"model": "tiny", "text": " " * 10_000}
            )
            time.sleep(2.5)
            assert not large.done()
            for replica in replicas:
                replica.process.send_signal(signal.SIGCONT)
            assert large.result().is_success

        replicas[0].process.send_signal(signal.SIGSTOP)
        for _ in range(4):
            assert proxy.post("/v2/check?language=gu&text=private&apiKey=private").is_success
    logs = "".join((tmp_path / name).read_text() for name in ("lafz.log", "errors.log"))
    assert "504, 200" in logs
    assert "private" not in logs
