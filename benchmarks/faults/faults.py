"""What goes wrong. Each fault acts only on the benchmark's own server and folder."""

import shutil
import signal
import socket
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.faults.traffic import Call, post
from benchmarks.speed.servers import Server
from lafz.bundles.bundle import SHIPPED

GREEDY_KEY, LIMITED_KEY = "greedy-key", "limited-key"
REPLACED_MODEL = "hi-cocnn"

_GET = b"GET /health/live HTTP/1.1\r\nHost: lafz\r\n"
_PATIENCE_SECONDS = 15  # then a greedy caller leaves


@dataclass
class Faults:
    server: Server
    redis: Server
    folder: Path  # has `models`, `cache` and the server's temporary files
    text: str  # at least 100,000 characters of Hindi
    statuses: Counter[int] = field(default_factory=Counter)

    def all(self) -> list[Callable[[], None]]:
        return [
            self.replace_a_bundle,
            self.send_hostile_markdown,
            self.send_huge_headers,
            self.flood_with_short_calls,
            self.pipeline_requests,
            self.stop_redis,
            self.leave_bodies_unfinished,
            self.send_a_large_batch,
            self.damage_indexes_and_delete_metrics,
            self.pass_a_rate_limit,
        ]

    def replace_a_bundle(self) -> None:
        served = self.folder / "models" / REPLACED_MODEL
        shutil.copyfile(SHIPPED / "bn-cocnn/word-table.bin", served / "word-table.bin")
        time.sleep(3)
        shutil.copytree(SHIPPED / REPLACED_MODEL, served, dirs_exist_ok=True)

    def send_hostile_markdown(self) -> None:
        table = "|a" * 256 + "|\n" + "|-" * 256 + "|\n" + "क\n" * 256 + "\n"
        texts = table * 64, "> # क\nक\n" * 12_500
        self._send([("/spellcheck", {"text": text, "format": "markdown"}) for text in texts])

    def send_huge_headers(self) -> None:
        self._pour(_GET + b"X: a\r\n" * (50 * 2**20 // 6))
        self._pour(b"GET /" + b"a" * 50 * 2**20)

    def pipeline_requests(self) -> None:
        self._pour((_GET + b"\r\n") * (10 * 2**20 // len(_GET)))

    def leave_bodies_unfinished(self) -> None:
        # LanguageTool's routes read a body before they look for a key in it.
        sent = b"POST /v2/check HTTP/1.1\r\nContent-Length: 2097152\r\n\r\n" + b"a" * 2_000_000
        with ExitStack() as stack:
            for _ in range(400):
                with suppress(OSError):
                    stack.enter_context(self._connect()).sendall(sent)
            time.sleep(3)

    def flood_with_short_calls(self) -> None:
        texts = (self.text[start : start + 1990] for start in range(0, 300 * 300, 300))
        self._send([("/spellcheck", {"text": text}) for text in texts])

    def send_a_large_batch(self) -> None:
        requests = [{"text": self.text[i : i + 35_000], "to": "hi-Latn"} for i in range(20)]
        self._send([("/transliterate/batch", {"requests": requests})] * 2)

    def pass_a_rate_limit(self) -> None:
        self._send([("/predict-next", {"language": "hi"})] * 100, LIMITED_KEY)

    def stop_redis(self) -> None:
        self.redis.process.send_signal(signal.SIGSTOP)
        time.sleep(8)
        self.redis.process.send_signal(signal.SIGCONT)

    def damage_indexes_and_delete_metrics(self) -> None:
        """The loss of the metrics starts new workers, which then meet the damaged indexes."""
        for path in list((self.folder / "cache/indexes" / REPLACED_MODEL).rglob("[!.]*.npy"))[::9]:
            zeros = bytes(path.stat().st_size)
            path.unlink()
            path.write_bytes(zeros)
        for folder in self.folder.glob("lafz-metrics-*"):
            shutil.rmtree(folder, ignore_errors=True)
        time.sleep(25)  # the bundle must be whole while they start

    def _send(self, calls: list[Call], key: str = GREEDY_KEY) -> None:
        def status(call: Call) -> int:
            return post(self.server.port, call, key, _PATIENCE_SECONDS)[0]

        with ThreadPoolExecutor(len(calls)) as pool:
            self.statuses.update(pool.map(status, calls))

    def _pour(self, sent: bytes) -> None:
        with suppress(OSError), self._connect() as connection:
            connection.sendall(sent)

    def _connect(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.server.port), _PATIENCE_SECONDS)
