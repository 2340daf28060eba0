import asyncio
import threading

import pytest

from lafz.api.scheduling.lanes import Lane, Lanes
from lafz.errors import OverloadedError
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz.jobs.spelling.schema import SpellcheckRequest


class Gate:
    """Answers each request with its text, but only once it is opened."""

    def __init__(self):
        self.batches, self.entered, self.opened = [], threading.Event(), threading.Event()

    def __call__(self, requests):
        assert threading.current_thread() is not threading.main_thread()
        self.batches.append([request.text for request in requests])
        self.entered.set()
        self.opened.wait()
        yield dict(enumerate(self.batches[-1]))


def typed(*texts):
    return [PredictNextRequest(text=text) for text in texts]


def busy_lane(capacity):
    lane = Lane("keystrokes", gate := Gate(), capacity)
    lane.submit(typed("first"))
    assert gate.entered.wait(60)
    return lane, gate


def test_an_idle_lane_starts_at_once_and_a_busy_one_gathers_each_kind():
    async def run():
        lane, gate = busy_lane(capacity=9)
        calls = [lane.submit(typed(text)) for text in ("a", "क", "b", "ख")]
        gate.opened.set()
        await asyncio.gather(*(call.done for call in calls))
        assert gate.batches == [["first"], ["a", "b"], ["क", "ख"]]
        assert [call.outcomes[0] for call in calls] == ["a", "क", "b", "ख"]

    asyncio.run(run())


def test_a_full_lane_refuses_until_a_caller_leaves_whose_work_is_then_not_done():
    async def run():
        lane, gate = busy_lane(capacity=3)
        gone = lane.submit(typed("a" * 2000))
        with pytest.raises(OverloadedError):
            lane.submit(typed("b"))
        lane.drop(gone)
        call = lane.submit(typed("c", "d", "e", "f"))
        gate.opened.set()
        await call.done
        assert gate.batches == [["first"], ["c", "d", "e", "f"]]

    asyncio.run(run())


def test_callers_are_woken_at_the_next_batchs_first_pause():
    def work(requests):
        yield
        yield from (second if requests[0].text == "क" else first)(requests)

    async def run():
        lane = Lane("keystrokes", work, capacity=9)
        early = lane.submit(typed("a"))
        assert first.entered.wait(60)
        late = lane.submit(typed("क"))
        first.opened.set()
        await asyncio.wait_for(early.done, 60)
        second.opened.set()
        await asyncio.wait_for(late.done, 60)
        assert (early.outcomes, late.outcomes) == ({0: "a"}, {0: "क"})

    first, second = Gate(), Gate()
    asyncio.run(run())


class Endless:
    """Answers a request with its text, but works for ever on one that begins with "slow"."""

    def __init__(self):
        self.begun, self.ended = threading.Semaphore(0), threading.Event()

    def __call__(self, requests):
        texts = dict(enumerate(request.text for request in requests))
        yield {index: text for index, text in texts.items() if not text.startswith("slow")}
        self.begun.release()
        try:
            while True:
                yield
        finally:
            self.ended.set()


@pytest.mark.parametrize(
    "slow", [["slow"], ["slow" * 25_000], ["slow" * 2000] * 100], ids=["short", "large", "many"]
)
def test_a_lane_answers_others_between_the_slices_of_a_call_and_drops_it_there(slow):
    async def run():
        lane = Lane("long", work := Endless(), capacity=1000)
        endless = lane.submit(typed(*slow))
        assert work.begun.acquire(timeout=60)
        call = lane.submit(typed("quick" * 500))
        await asyncio.wait_for(call.done, 60)
        assert not endless.outcomes
        assert not work.ended.is_set()
        endless.done.cancel()
        lane.drop(endless)
        assert work.ended.wait(60)

    asyncio.run(run())


def test_keystrokes_sentences_and_long_work_have_a_lane_each():
    lanes = Lanes(Gate(), 1)
    calls = typed("a"), [SpellcheckRequest(text="a")], typed("a" * 5000), typed("a", "b")
    keystroke, sentence, long, batch = map(lanes.choose, calls)
    assert len({keystroke, sentence, long}) == 3
    assert batch is long


def test_a_caller_who_fills_a_lane_shuts_out_nobody_else():
    async def run():
        lane, gate = busy_lane(capacity=100)
        calls = [lane.submit(typed(*["a" * 9000] * 20), caller="greedy")]
        with pytest.raises(OverloadedError):
            lane.submit(typed("a"), caller="greedy")
        calls += [lane.submit(typed("क" * 9000), caller="other") for _ in range(5)]
        with pytest.raises(OverloadedError):
            lane.submit(typed("क" * 9000), caller="other")
        gate.opened.set()
        await asyncio.gather(*(call.done for call in calls))
        assert [batch[0][0] for batch in gate.batches] == ["f", "a", "क", "a", "a", "a"]

    asyncio.run(run())


def test_a_newcomer_is_answered_while_another_callers_batches_fill_the_lane():
    def endless_unless_quick(requests):
        while requests[0].text != "quick":
            begun.add(id(requests))
            yield None
        yield {0: len(requests)}

    async def run():
        lane = Lane("short", endless_unless_quick, capacity=9999)
        endless = [lane.submit(typed("a" * 1990), caller="greedy") for _ in range(999)]
        while len(begun) < 8:
            await asyncio.sleep(0.01)
        call = lane.submit(typed("quick"), caller="other")
        await asyncio.wait_for(call.done, 60)
        assert call.outcomes == {0: 1}
        for other in endless:
            other.done.cancel()
            lane.drop(other)

    begun = set()
    asyncio.run(run())
