"""Queues of requests, each with a thread that runs its batches in turns."""

import asyncio
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from lafz.api.scheduling.fair_queue import FairQueue
from lafz.common import metrics
from lafz.common.arrays import indices_by
from lafz.engine.engine import Outcome
from lafz.engine.jobs import JOB_OF
from lafz.jobs.job import Slices
from lafz.jobs.request import Request

Start = Callable[[Sequence[Request]], Slices[Outcome]]

_CHARACTERS_PER_COST = 1000  # a longer request takes more of a queue, and of a batch
_MAX_BATCH_COST = 64
_MAX_SHORT_COST = 2
_MAX_BATCHES_BEGUN = 8  # each holds its memory until it ends
_SPARE_BATCHES = 8  # more, for callers who have none running
_TURN_SECONDS = 0.01
_CODE_POINTS_PER_SCRIPT = 128
_LONGEST_PAUSE_SECONDS = 0.01  # so that a flood of keystrokes slows other work, but never stops it
_IDLE_SECONDS = 60  # then its thread ends, so an application needs no closing


@dataclass(eq=False)
class Call:
    """One caller's requests. `done` is cancelled if the caller leaves."""

    done: asyncio.Future[None]
    caller: str
    size: int
    pack: Callable[[Outcome], Outcome]  # run by the lane on each outcome; an error ends the call
    outcomes: dict[int, Outcome] = field(default_factory=dict)
    error: Exception | None = None

    @property
    def is_wanted(self) -> bool:
        return not (self.error or self.done.done())


class _Entry(NamedTuple):
    call: Call
    index_in_call: int
    request: Request
    cost: int
    kind: Hashable
    caller: str

    @property
    def is_large(self) -> bool:
        return self.cost > _MAX_BATCH_COST


class _Batch(NamedTuple):
    unanswered: dict[int, _Entry]
    slices: Slices[Outcome]
    callers: set[str]


def _cost(request: Request) -> int:
    return 1 + sum(request.sizes().values()) // _CHARACTERS_PER_COST


def _kind(request: Request) -> Hashable:
    """Guess cheaply which requests can share a batch. A wrong guess costs only time."""
    block = ord(request.text[:1] or " ") // _CODE_POINTS_PER_SCRIPT
    choice = request.wanted_language, request.model
    return type(request), choice, request.leaves_language_open and block


class Lane:
    def __init__(self, name: str, start: Start, capacity: int, ahead: "Lane | None" = None) -> None:
        """`capacity` is the total cost that may wait. The lane pauses while `ahead` has work."""
        self._name, self._start, self._ahead = name, start, ahead
        self._waiting = FairQueue[_Entry](capacity)
        self._finished: list[Call] = []  # whose callers have yet to be woken
        self._changed = threading.Condition()
        self._idle = threading.Event()
        self._idle.set()
        self._has_thread = False
        self._depth = metrics.QUEUE_DEPTH.labels(name)
        self._sizes, self._dropped = metrics.BATCH_SIZE.labels(name), metrics.DROPPED.labels(name)

    def submit(
        self,
        requests: Sequence[Request],
        pack: Callable[[Outcome], Outcome] = lambda o: o,
        caller: str = "",
    ) -> Call:
        call = Call(asyncio.get_running_loop().create_future(), caller, len(requests), pack)
        entries = [
            _Entry(call, index, one, _cost(one), _kind(one), caller)
            for index, one in enumerate(requests)
        ]
        with self._changed:
            self._waiting.add(entries)
            self._depth.inc(len(entries))
            if not self._has_thread:
                self._has_thread = True
                threading.Thread(target=self._work, name=self._name, daemon=True).start()
            self._changed.notify()
        return call

    def drop(self, call: Call) -> None:
        with self._changed:
            self._depth.dec(self._waiting.remove(call.caller, lambda entry: entry.call is call))
        self._dropped.inc(call.size - len(call.outcomes))

    def _work(self) -> None:
        begun: list[_Batch] = []
        while begun or self._wait_for_work():
            if entries := self._next_entries(begun):
                self._sizes.observe(len(entries))
                slices = self._start([entry.request for entry in entries])
                callers = {entry.caller for entry in entries}
                begun.insert(0, _Batch(dict(enumerate(entries)), slices, callers))
            begun = self._take_turns(begun)

    def _take_turns(self, begun: Sequence[_Batch]) -> list[_Batch]:
        """Give each caller one full turn, and return the batches that still have work."""
        served: set[str] = set()
        passed_over, unfinished = [], []
        for batch in begun:
            if batch.callers <= served:
                passed_over.append(batch)
            elif self._take_turn(batch):
                served |= batch.callers
                unfinished.append(batch)
        return passed_over + unfinished

    def _wait_for_work(self) -> bool:
        with self._changed:
            if not self._waiting:
                self._wake_callers()
                self._idle.set()
                self._has_thread = bool(
                    self._changed.wait_for(lambda: self._waiting, _IDLE_SECONDS)
                )
            if self._waiting:
                self._idle.clear()
            return self._has_thread

    def _next_entries(self, begun: Sequence[_Batch]) -> list[_Entry]:
        """Take the next batch from the queue. Callers who have nothing running come first."""
        running = [entry for batch in begun for entry in batch.unanswered.values()]
        entries: list[_Entry] = []
        with self._changed:
            if len(begun) < _MAX_BATCHES_BEGUN + _SPARE_BATCHES:
                entries = _batch_of(self._waiting.in_turns({e.caller for e in running}), running)
            if not entries and len(begun) < _MAX_BATCHES_BEGUN:
                entries = _batch_of(self._waiting.in_turns(()), running)
            taken = set(map(id, entries))
            for caller in dict.fromkeys(entry.caller for entry in entries):
                self._waiting.remove(caller, lambda entry: id(entry) in taken)
            self._depth.dec(len(entries))
        return entries

    def _take_turn(self, batch: _Batch) -> bool:
        """Run a batch for one turn. Return whether it has work left that a caller waits for."""
        end = time.monotonic() + _TURN_SECONDS
        while any(entry.call.is_wanted for entry in batch.unanswered.values()):
            if time.monotonic() > end:
                return True
            if self._ahead:
                self._ahead._idle.wait(_LONGEST_PAUSE_SECONDS)
            outcomes = next(batch.slices)
            self._wake_callers()
            self._finished += _deliver(batch, outcomes or {})
            # The first lane waits for its next pause, which comes just before a network runs.
            # That frees the interpreter's lock, so the event loop writes the answers meanwhile.
            if self._ahead:
                self._wake_callers()
        return False

    def _wake_callers(self) -> None:
        finished, self._finished = self._finished, []
        for loop, indices in indices_by(call.done.get_loop() for call in finished).items():
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(_wake, [finished[index] for index in indices])


def _batch_of(waiting: Iterable[_Entry], running: Sequence[_Entry]) -> list[_Entry]:
    """Choose the first request that may begin, and as many others of its kind as fit beside it.

    A call runs one batch at a time. Only one large request runs at a time, to bound the memory.
    """
    busy, has_large = {entry.call for entry in running}, any(e.is_large for e in running)
    entries: list[_Entry] = []
    cost = 0
    for entry in waiting:
        may_begin = entry.call not in busy and not (has_large and entry.is_large)
        fits = cost + entry.cost <= _MAX_BATCH_COST
        if may_begin and (not entries or (fits and entry.kind == entries[0].kind)):
            entries.append(entry)
            cost += entry.cost
    return entries


def _deliver(batch: _Batch, outcomes: Mapping[int, Outcome]) -> Iterator[Call]:
    """Record the outcomes, and return the calls that are now complete."""
    for index, outcome in outcomes.items():
        call, position, *_ = batch.unanswered.pop(index)
        try:
            call.outcomes[position] = call.pack(outcome)
        except Exception as error:
            call.error = error
        if call.error or len(call.outcomes) == call.size:
            yield call


def _wake(calls: Sequence[Call]) -> None:
    for call in calls:
        if not call.done.done():
            call.done.set_result(None)


class Lanes:
    """Three queues, so that keystrokes and short texts never wait behind longer work."""

    def __init__(self, start: Start, capacity: int) -> None:
        self._keystrokes = Lane("keystrokes", start, capacity)
        self._short = Lane("short", start, capacity, self._keystrokes)
        self._long = Lane("long", start, capacity, self._keystrokes)

    def choose(self, requests: Sequence[Request]) -> Lane:
        if len(requests) > 1 or _cost(requests[0]) > _MAX_SHORT_COST:
            return self._long
        return self._keystrokes if JOB_OF[type(requests[0])].per_keystroke else self._short
