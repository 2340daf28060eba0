"""python -m benchmarks.faults --data data"""

import json
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import cycle
from pathlib import Path
from typing import Annotated

import numpy as np
import psutil
import typer
from typer import Option

from benchmarks.accuracy.material import LANGUAGES, Material
from benchmarks.faults.faults import GREEDY_KEY, LIMITED_KEY, REPLACED_MODEL, Faults
from benchmarks.faults.traffic import Caller, long_calls, short_calls
from benchmarks.speed.servers import Server, running
from lafz.bundles.bundle import SHIPPED
from lafz_training.tables import markdown

_SHORT_CALLERS = 4
_KEYS = f"short:s:1000000/hour,long:l,greedy:{GREEDY_KEY},limited:{LIMITED_KEY}:10/minute"
_HEADER = ["Run", "Short requests", "Median, ms", "p99, ms", "Long requests"]
_HEADER += ["Not answered with 200", "Changed answers", "Largest worker, MB"]


def main(
    data: Annotated[Path, Option(help="Laid out as for training.")],
    seconds: Annotated[int, Option(help="Of the run with faults.")] = 600,
    calm_seconds: Annotated[int, Option(help="Of the same traffic with no faults.")] = 60,
) -> None:
    """Send mixed traffic to two workers, first with no faults and then with them."""
    materials = [Material(data, language, "dev") for language in LANGUAGES]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        shutil.copytree(SHIPPED / REPLACED_MODEL, folder / "models" / REPLACED_MODEL)
        redis_command = ["redis-server", "--bind", "127.0.0.1", "--save", "", "--port"]
        redis = stack.enter_context(running(lambda port: [*redis_command, str(port)], None))
        log = folder / "server.log"
        server = stack.enter_context(
            running(lambda port: _command(folder, redis, port), "/health/ready", log)
        )
        while log.read_text().count("startup complete") < 2 and server.process.poll() is None:
            time.sleep(0.2)
        short = Caller(server.port, "s", short_calls(materials), pause=0.05)
        callers = [Caller(server.port, "l", long_calls(materials), pause=1)]
        callers += [short] * _SHORT_CALLERS
        faults = Faults(server, redis, folder, "\n".join(materials[1].lines(2000)))
        rows = [
            ["No faults", *_run(server, callers, calm_seconds, [lambda: None])],
            ["With faults", *_run(server, callers, seconds, faults.all())],
        ]
        print(markdown(_HEADER, rows))
        print("\nStatuses of the faults' own calls (0: the caller left):", dict(faults.statuses))
        lines = [json.loads(line) for line in log.read_text().splitlines() if line.endswith("}")]
        print("Statuses of 500 in the log:", sum(line.get("status") == 500 for line in lines))
        print("Workers that died:", sum("ended with status" in line["message"] for line in lines))
        print("The server is running:", server.process.poll() is None)


def _command(folder: Path, redis: Server, port: int) -> list[str]:
    variables = {
        "LAFZ_MODELS": folder / "models",
        "LAFZ_CACHE_DIR": folder / "cache",
        "LAFZ_REDIS_URL": f"redis://127.0.0.1:{redis.port}/0",
        "LAFZ_API_KEYS": _KEYS,
        "TMPDIR": folder,
    }
    settings = [f"{name}={value}" for name, value in variables.items()]
    serve = [sys.executable, "-m", "lafz", "serve", "--workers", "2", "--port", str(port)]
    return ["env", *settings, *serve]


def _run(
    server: Server, callers: Sequence[Caller], seconds: int, faults: Sequence[Callable[[], None]]
) -> list[str]:
    """Run the callers, of whom the first sends long requests, and the faults one after another."""
    stop, end = threading.Event(), time.monotonic() + seconds
    with ThreadPoolExecutor(len(callers) + 1) as pool:
        memory = pool.submit(_largest_worker, server, stop)
        runs = [pool.submit(caller.run, seed, stop) for seed, caller in enumerate(callers)]
        try:
            for fault in cycle(faults):
                if time.monotonic() > end:
                    break
                fault()
                time.sleep(1)
        finally:
            stop.set()
    long, *shorts = tallies = [run.result() for run in runs]
    latencies = [1000 * taken for tally in shorts for taken in tally.seconds]
    statuses = sum((tally.statuses for tally in tallies), Counter[int]())
    del statuses[200]
    return [
        f"{len(latencies):,}",
        *(f"{value:.1f}" for value in np.percentile(latencies, [50, 99])),
        f"{len(long.seconds):,}",
        str(dict(statuses) or 0),
        str(sum(tally.changed for tally in tallies)),
        f"{memory.result() / 1e6:.0f}",
    ]


def _largest_worker(server: Server, stop: threading.Event) -> int:
    """Return the most resident bytes of any worker, the files that it maps included."""
    largest = 0
    while not stop.wait(0.1):
        with suppress(psutil.NoSuchProcess):
            workers = psutil.Process(server.process.pid).children()
            largest = max([largest, *(worker.memory_info().rss for worker in workers)])
    return largest


if __name__ == "__main__":
    typer.run(main)
