import random
import re

import pytest

from lafz_training.data.templates import Templates

LABELS = {"hate": {"normal", "offensive"}, "sentiment": {"negative", "neutral", "positive"}}


@pytest.mark.parametrize("task", LABELS)
@pytest.mark.parametrize("language", ["bn", "hi", "ur-Latn"])
def test_written_sentences_are_whole_varied_and_apart_from_dev(language, task):
    rng = random.Random(0)
    train = list(Templates(language, "labelled.txt", task).sample(2000, rng))
    dev = dict(Templates(language, "labelled.dev.txt", task).each(rng))
    assert {label for _, label in train} == LABELS[task] >= set(dev.values())
    assert not [text for text, _ in train if not text or re.search("[{}|$]", text)]
    assert len(set(train)) > 1400
    assert len(dev) > 20
    assert dev.keys().isdisjoint(text for text, _ in train)
