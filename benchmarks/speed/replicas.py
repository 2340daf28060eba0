"""Two replicas and one Redis behind nginx, with one replica stopped under load."""

import json
import signal
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from threading import Timer

from benchmarks.speed.load import Bodies, wrk
from benchmarks.speed.servers import Server, lafz, running
from benchmarks.speed.serving import CROWD, ROUTE, Row

_SITE = Path(__file__).parents[2] / "deploy/nginx.conf"
_SCRATCH_KINDS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def one_stopped(bodies: Bodies, seconds: int) -> Iterator[Row]:
    yield ["One replica gets", "Its CNNvecs came from", "Requests", "Lost"]
    redis = ["redis-server", "--bind", "127.0.0.1", "--save", "", "--port"]
    with running(lambda port: [*redis, str(port)], None) as cache:
        shared = f"LAFZ_REDIS_URL=redis://127.0.0.1:{cache.port}/0"
        with lafz(1, shared) as first:
            for stop in (signal.SIGTERM, signal.SIGKILL):
                with lafz(1, shared) as second, _nginx(first, second, bodies.path.parent) as proxy:
                    sources = set(json.loads(second.fetch("/health/ready"))["cnnvecs"].values())
                    Timer(seconds / 2, second.process.send_signal, [stop]).start()
                    load = wrk(proxy.url(ROUTE), CROWD, seconds, bodies)
                    yield [stop.name, ", ".join(sources), f"{load.requests:,}", str(load.failed)]


def _nginx(first: Server, second: Server, scratch: Path) -> AbstractContextManager[Server]:
    def command(port: int) -> list[str]:
        site = _SITE.read_text()
        for stated, actual in ((8000, port), (8001, first.port), (8002, second.port)):
            site = site.replace(f":{stated};", f":{actual};")
        paths = "".join(f"{kind}_temp_path {scratch / kind};" for kind in _SCRATCH_KINDS)
        main = f"daemon off; pid {scratch}/nginx.pid; events {{}} http {{ {paths}\n{site} }}"
        (path := scratch / "nginx.conf").write_text(main)
        return ["nginx", "-e", "stderr", "-c", str(path)]

    return running(command, "/health/live")
