"""Queues of requests, each with a thread that answers together all that has gathered in it."""

import asyncio
import threading
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from lafz import metrics
from lafz.errors import OverloadedError
from lafz.jobs.engine import Outcome
from lafz.jobs.requests import AUTO, PredictNextRequest, Request, field_sizes
from lafz.runtime.turns import before_each_run

Answerer = Callable[[Sequence[Request]], list[Outcome]]

_CHARACTERS_A_PLACE = 1000  # a longer request takes more of a queue, and of a batch
_PLACES_A_BATCH = 64
_SHORT_PLACES = 2
_CODE_POINTS_A_SCRIPT = 128
_LONGEST_PAUSE_SECONDS = 0.01  # so that a flood of keystrokes slows other work, but never stops it
_IDLE_SECONDS = 60  # then its thread ends, so an application needs no closing


@dataclass(eq=False)
class Call:
    """One caller's requests. `done` is cancelled if the caller leaves."""

    done: asyncio.Future[None]
    size: int
    outcomes: dict[int, Outcome] = field(default_factory=dict)


class _Entry(NamedTuple):
    call: Call
    place_in_call: int
    request: Request
    places: int
    kind: Hashable


class _AllGone(BaseException):
    """Not an Exception, which the engine would take for one request's fault."""


def _places(request: Request) -> int:
    return 1 + sum(field_sizes(request).values()) // _CHARACTERS_A_PLACE


def _kind(request: Request) -> Hashable:
    """A cheap guess at which requests share a graph. A wrong one only costs time."""
    is_left_open = request.language == AUTO and request.model is None
    block = ord(request.text[:1] or " ") // _CODE_POINTS_A_SCRIPT if is_left_open else None
    return type(request), request.language, request.model, getattr(request, "task", None), block


class Lane:
    def __init__(self, name: str, answer: Answerer, room: int, ahead: "Lane | None" = None) -> None:
        """This lane pauses while the lane `ahead` has work."""
        self._name, self._answer, self._room, self._ahead = name, answer, room, ahead
        self._waiting: list[_Entry] = []
        self._taken = 0
        self._changed = threading.Condition()
        self._idle = threading.Event()
        self._idle.set()
        self._has_thread = False
        self._depth = metrics.QUEUE_DEPTH.labels(name)
        self._sizes, self._dropped = metrics.BATCH_SIZE.labels(name), metrics.DROPPED.labels(name)

    def submit(self, requests: Sequence[Request]) -> Call:
        call = Call(asyncio.get_running_loop().create_future(), len(requests))
        entries = [
            _Entry(call, at, one, _places(one), _kind(one)) for at, one in enumerate(requests)
        ]
        places = sum(entry.places for entry in entries)
        with self._changed:
            # An empty queue takes any call, or a large one could never be answered.
            if self._waiting and self._taken + places > self._room:
                raise OverloadedError
            self._waiting += entries
            self._taken += places
            self._depth.inc(len(entries))
            if not self._has_thread:
                self._has_thread = True
                threading.Thread(target=self._work, name=self._name, daemon=True).start()
            self._changed.notify()
        return call

    def drop(self, call: Call) -> None:
        with self._changed:
            kept = [entry for entry in self._waiting if entry.call is not call]
            self._depth.dec(len(self._waiting) - len(kept))
            self._waiting, self._taken = kept, sum(entry.places for entry in kept)
        self._dropped.inc(call.size - len(call.outcomes))

    def _work(self) -> None:
        batch: list[_Entry] = []

        def take_turns() -> None:
            if all(entry.call.done.cancelled() for entry in batch):
                raise _AllGone
            if self._ahead:
                self._ahead._idle.wait(_LONGEST_PAUSE_SECONDS)

        before_each_run.set(take_turns)
        while batch := self._next_batch():
            self._sizes.observe(len(batch))
            with suppress(_AllGone):
                _deliver(batch, self._answer([entry.request for entry in batch]))

    def _next_batch(self) -> list[_Entry]:
        """The oldest request and those of its kind, with no pause for more. Empty once idle."""
        batch: list[_Entry] = []
        places = 0
        with self._changed:
            if not self._waiting:
                self._idle.set()
                self._has_thread = bool(
                    self._changed.wait_for(lambda: self._waiting, _IDLE_SECONDS)
                )
            waiting, self._waiting = self._waiting, []
            for entry in waiting:
                fits = places + entry.places <= _PLACES_A_BATCH
                if not batch or (fits and entry.kind == batch[0].kind):
                    batch.append(entry)
                    places += entry.places
                else:
                    self._waiting.append(entry)
            if batch:
                self._idle.clear()
            self._taken -= places
            self._depth.dec(len(batch))
        return batch


def _deliver(batch: Sequence[_Entry], outcomes: Sequence[Outcome]) -> None:
    finished: dict[asyncio.AbstractEventLoop, list[Call]] = {}
    for (call, place, *_), outcome in zip(batch, outcomes, strict=True):
        call.outcomes[place] = outcome
        if len(call.outcomes) == call.size:
            finished.setdefault(call.done.get_loop(), []).append(call)
    for loop, calls in finished.items():
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(_wake, calls)


def _wake(calls: Sequence[Call]) -> None:
    for call in calls:
        if not call.done.done():
            call.done.set_result(None)


class Lanes:
    """Keystrokes never queue behind a sentence's spell check, nor that behind a book's."""

    def __init__(self, answer: Answerer, room: int) -> None:
        self._keystrokes = Lane("keystrokes", answer, room)
        self._short = Lane("short", answer, room, self._keystrokes)
        self._long = Lane("long", answer, room, self._keystrokes)

    def choose(self, requests: Sequence[Request]) -> Lane:
        if len(requests) > 1 or _places(requests[0]) > _SHORT_PLACES:
            return self._long
        return self._keystrokes if isinstance(requests[0], PredictNextRequest) else self._short
