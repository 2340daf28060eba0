"""Answer a stream of batches in order, in this process or in several."""

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import tee
from typing import TypeVar

from lafz.common.parent import when_parent_ends
from lafz.common.signals import end_at_once_on_signals
from lafz.engine.engine import Engine, Outcome
from lafz.engine.settings import Settings
from lafz.errors import LafzError
from lafz.jobs.assignment import Part
from lafz.jobs.request import Request

Item = TypeVar("Item")
Pack = Callable[[Outcome], Outcome]

_BATCHES_PER_WORKER = 3  # that may be under way, so that none waits and memory stays bounded

_engine: Engine  # set in each worker process


def _whole(outcome: Outcome) -> Outcome:
    return outcome


def answer_in_order(
    engine: Engine,
    work: Iterable[tuple[Item, Sequence[Request | Part]]],
    workers: int = 1,
    pack: Pack = _whole,
) -> Iterator[tuple[Item, list[Outcome]]]:
    """Yield each item with the outcomes of its requests, in order.

    Only the requests go to the workers. A worker runs `pack` on each answer, so that less has to
    travel back.
    """
    if workers == 1:
        yield from ((item, _answer(requests, pack, engine)) for item, requests in work)
        return
    items, batches = tee(work)
    outcomes = _in_a_pool(engine, (requests for _, requests in batches), workers, pack)
    yield from (
        (item, outcomes_of_item)
        for outcomes_of_item, (item, _) in zip(outcomes, items, strict=True)
    )


def _in_a_pool(
    engine: Engine, batches: Iterable[Sequence[Request | Part]], workers: int, pack: Pack
) -> Iterator[list[Outcome]]:
    # A fork saves each worker a second of imports. It is not safe with CUDA, or on macOS.
    may_fork = sys.platform == "linux" and not engine.runtime.is_gpu
    context = multiprocessing.get_context("fork" if may_fork else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start, (engine.settings,))
    under_way: deque[Future[list[Outcome]]] = deque()
    try:
        for requests in batches:
            under_way.append(pool.submit(_answer, requests, pack))
            if len(under_way) >= _BATCHES_PER_WORKER * workers:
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
    end_at_once_on_signals()
    when_parent_ends(lambda: os._exit(1))
    _engine = Engine(settings, defer=True)


def _answer(
    requests: Sequence[Request | Part], pack: Pack, engine: Engine | None = None
) -> list[Outcome]:
    outcomes = (engine or _engine).answer(requests)
    return [outcome if isinstance(outcome, Exception) else pack(outcome) for outcome in outcomes]
