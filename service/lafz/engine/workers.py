"""Answer a stream of batches in order, in this process or in several."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import tee
from typing import TypeVar

from lafz.engine.engine import Engine, Outcome
from lafz.errors import LafzError
from lafz.jobs.request import Request
from lafz.settings import Settings

Item = TypeVar("Item")

_BATCHES_A_WORKER = 3  # that may be under way, so that none waits and memory stays bounded

_engine: Engine  # a worker's own


def answer_in_order(
    engine: Engine, work: Iterable[tuple[Item, Sequence[Request]]], workers: int = 1
) -> Iterator[tuple[Item, list[Outcome]]]:
    """Each item with the outcomes of its requests. The items stay in this process."""
    if workers == 1:
        yield from ((item, engine.answer(requests)) for item, requests in work)
        return
    items, batches = tee(work)
    outcomes = _in_a_pool(engine.settings, (requests for _, requests in batches), workers)
    yield from ((item, own) for own, (item, _) in zip(outcomes, items, strict=True))


def _in_a_pool(
    settings: Settings, batches: Iterable[Sequence[Request]], workers: int
) -> Iterator[list[Outcome]]:
    context = multiprocessing.get_context("spawn")  # CUDA does not outlive a fork
    pool = ProcessPoolExecutor(workers, context, _start, (settings,))
    under_way: deque[Future[list[Outcome]]] = deque()
    try:
        for requests in batches:
            under_way.append(pool.submit(_answer, requests))
            if len(under_way) >= _BATCHES_A_WORKER * workers:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    except BrokenExecutor:
        raise LafzError("A worker died, perhaps for lack of memory. Try fewer --workers.") from None
    finally:
        pool.shutdown(wait=not under_way, cancel_futures=True)


def _start(settings: Settings) -> None:
    global _engine
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl+C
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    _engine = Engine(settings, defer=True)


def _end_with_the_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _answer(requests: Sequence[Request]) -> list[Outcome]:
    return _engine.answer(requests)
