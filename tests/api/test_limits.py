"""A real server, with requests that no limit on a body would stop."""

import json
import re
import select
from contextlib import ExitStack

import pytest

from tests.processes import connect, eventually, metric, serving
from tests.samples import TINY

LIVE = b"GET /health/live HTTP/1.1\r\nHost: lafz\r\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("limits"), **TINY) as client:
        yield client


def exchange(server, sent):
    with connect(server) as connection:
        connection.sendall(sent)
        return connection.makefile("rb").read()


def statuses(received):
    return list(map(int, re.findall(rb"HTTP/1.1 (\d+)", received)))


@pytest.mark.parametrize(
    ("sent", "status", "code"),
    [
        (b"GET /" + b"a" * 2**20, 414, "url_too_long"),
        (LIVE + b"X: " + b"a" * 2**20, 431, "headers_too_large"),
        (LIVE + b"X: a\r\n" * 2**16, 431, "headers_too_large"),
        (
            b"POST /spellcheck HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nX: "
            + b"a" * 2**20,
            431,
            "headers_too_large",
        ),
    ],
    ids=["URL", "one header", "many headers", "trailer"],
)
def test_a_head_past_its_limit_is_refused(server, sent, status, code):
    received = exchange(server, sent)
    assert statuses(received) == [status]
    assert json.loads(received.partition(b"\r\n\r\n")[2])["code"] == code


def test_a_long_url_within_the_limit_is_answered(server):
    assert server.get("/health/live", params={"a": "b" * 60_000}).status_code == 200


def test_pipelined_requests_are_answered_in_order_up_to_a_limit(server):
    last = LIVE + b"Connection: close\r\n\r\n"
    assert statuses(exchange(server, (LIVE + b"\r\n") * 40 + last)) == [200] * 41
    assert statuses(exchange(server, (LIVE + b"\r\n") * 20_000)) == [200] * 65 + [429]


def test_unfinished_bodies_are_refused_before_they_fill_the_memory(server):
    unfinished = b"POST /spellcheck HTTP/1.1\r\nContent-Length: 2000000\r\n\r\n" + b" " * 1_900_000
    with ExitStack() as stack:
        connections = [stack.enter_context(connect(server)) for _ in range(60)]
        for connection in connections:
            connection.sendall(unfinished)
        eventually(lambda: len(select.select(connections, [], [], 0)[0]) >= 25)
        body = {"model": "tiny", "text": " " * 90_000}
        assert server.post("/predict-next", json=body).status_code == 200
        refused, _, _ = select.select(connections, [], [], 0)
        assert len(refused) <= 28
        assert statuses(refused[-1].recv(999)) == [429]
    assert not metric(server, "lafz_requests_total", status="500")
