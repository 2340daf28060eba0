"""The shipped site, in front of two replicas."""

import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx2
import pytest
from starlette.requests import Request
from starlette.responses import JSONResponse

from tests.processes import free_port, listening, require, wait_for

SITE = Path(__file__).parents[2] / "deploy/nginx.conf"


async def replica(scope, receive, send):
    """Answers /v2/check as a replica with a full queue does, and echoes anything else."""
    if scope["type"] == "http":
        body = await Request(scope, receive).body()
        status = 503 if scope["path"] == "/v2/check" else 200
        await JSONResponse([scope["client"][0], len(body)], status)(scope, receive, send)


@contextmanager
def nginx(folder, first, second):
    site, port = SITE.read_text().replace("/var/log/nginx", str(folder)), free_port()
    for stated, actual in ((8000, port), (8001, first), (8002, second)):
        site = site.replace(f":{stated};", f":{actual};")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{{paths}\n{site}}}"
    (folder / "nginx.conf").write_text(main)
    transport = httpx2.HTTPTransport(local_address="127.0.0.2")
    with (
        subprocess.Popen(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"]) as process,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", transport=transport) as client,
    ):
        try:
            wait_for(process, lambda: client.get("/").is_success)
            yield client
        finally:
            process.terminate()


@pytest.mark.parametrize("size", [10, 50_000])
def test_busy_replicas_stay_in_service_and_see_the_callers_own_address(request, tmp_path, size):
    require(request, "nginx")
    with ExitStack() as stack:
        ports = [httpx2.URL(stack.enter_context(listening(replica))).port for _ in range(2)]
        client = stack.enter_context(nginx(tmp_path, *ports))
        for _ in range(5):
            busy = client.post("/v2/check", content=b"a" * size)
            assert (busy.status_code, busy.json()[1]) == (503, size)
        answer = client.post("/", content=b"a" * size, headers={"X-Forwarded-For": "forged"})
        assert answer.json() == ["127.0.0.2", size]
