"""Ordinary callers, who check that each answer is the one that they got before."""

import http.client
import json
import math
import random
import threading
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from benchmarks.accuracy.material import Material

Call = tuple[str, dict[str, Any]]  # a route and its body

_SHORT_PER_LANGUAGE, _LINES_PER_DOCUMENT = 40, 60
_ROUNDING = 1e-3  # a batch's size changes the last digits of a score


def post(port: int, call: Call, key: str, timeout: float = 120) -> tuple[int, bytes]:
    """Return the answer's status and body. The status is 0 if the connection fails."""
    route, body = call
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {key}"}
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout)) as connection:
        try:
            connection.request(
                "POST", route, json.dumps(body, ensure_ascii=False).encode(), headers
            )
            answer = connection.getresponse()
            return answer.status, answer.read()
        except (OSError, http.client.HTTPException):
            return 0, b""


def short_calls(materials: Sequence[Material]) -> list[Call]:
    calls: list[Call] = []
    for material in materials:
        for line in material.lines(_SHORT_PER_LANGUAGE):
            body = {"text": " ".join(line.split()[:15]), "language": material.language}
            calls += [(route, body) for route in ("/predict-next", "/spellcheck", "/classify")]
    return calls


def long_calls(materials: Sequence[Material]) -> list[Call]:
    texts = ["\n".join(material.lines(_LINES_PER_DOCUMENT)) for material in materials]
    return [(route, {"text": text}) for text in texts for route in ("/spellcheck", "/classify")]


def is_same(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(is_same(one[name], other[name]) for name in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_same, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, abs_tol=_ROUNDING)
    return bool(one == other)


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)
    statuses: Counter[int] = field(default_factory=Counter)
    changed: int = 0


class Caller:
    def __init__(self, port: int, key: str, calls: Sequence[Call], pause: float) -> None:
        """It asks each call once now, to learn the right answer."""
        self._port, self._key, self._pause = port, key, pause
        self._known = [(call, json.loads(post(port, call, key)[1])) for call in calls]

    def run(self, seed: int, stop: threading.Event) -> Tally:
        tally, rng = Tally(), random.Random(seed)
        while not stop.wait(rng.expovariate(1 / self._pause)):
            call, expected = rng.choice(self._known)
            started = time.perf_counter()
            status, answer = post(self._port, call, self._key)
            tally.seconds.append(time.perf_counter() - started)
            tally.statuses[status] += 1
            tally.changed += status == 200 and not is_same(json.loads(answer), expected)
        return tally
