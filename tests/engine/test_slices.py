"""A slice's work is bounded, whatever a request's length. Work is counted in calls, not timed."""

import sys

import pytest

from lafz.jobs.classification.schema import ClassifyRequest
from lafz.jobs.fill_mask.schema import FillMaskRequest
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz.jobs.spelling.schema import SpellcheckRequest
from tests.samples import nonsense


def calls_in_each_slice(slices):
    counts = [0]

    def count(_frame, event, _argument):
        counts[-1] += event == "call"

    sys.setprofile(count)
    try:
        for _ in slices:
            counts.append(0)
    finally:
        sys.setprofile(None)
    return counts


@pytest.mark.parametrize(
    "kind", [PredictNextRequest, SpellcheckRequest, FillMaskRequest, ClassifyRequest]
)
def test_a_longer_text_takes_more_slices_and_not_longer_ones(engine, kind):
    short, long = (
        calls_in_each_slice(engine.slices([kind(text=f"{nonsense(words)} [MASK]")]))
        for words in (600, 3000)
    )
    assert len(long) > 2 * len(short)
    assert max(long) < 2 * max(short)


def test_a_short_check_is_answered_before_a_long_one_of_its_batch(engine):
    requests = [SpellcheckRequest(text=text) for text in (nonsense(300), "aap kaise")]
    assert next(filter(None, engine.slices(requests))).keys() == {1}
