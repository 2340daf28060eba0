import random
import re

import pytest

from lafz.text.categories import CATEGORIES
from lafz_training.data.templates import Templates

LABELS = {"hate": {"normal", "offensive"}, "sentiment": {"negative", "neutral", "positive"}}


@pytest.mark.parametrize("task", LABELS)
@pytest.mark.parametrize("language", ["bn", "hi", "ur-Latn"])
def test_written_sentences_are_whole_varied_and_apart_from_dev(language, task):
    rng = random.Random(0)
    train = [post[:2] for post in Templates.for_training(language, task).sample(2000, rng)]
    dev = dict(post[:2] for post in Templates.for_dev(language, task).each(rng))
    assert {label for _, label in train} == LABELS[task] >= set(dev.values())
    assert not [text for text, _ in train if not text or re.search("[{}|$]", text)]
    assert len(set(train)) > 1400
    assert len(dev) > 20
    assert dev.keys().isdisjoint(text for text, _ in train)


@pytest.mark.parametrize("language", ["bn", "en", "hi", "ur-Latn"])
def test_every_category_has_written_sentences(language):
    posts = Templates.for_training(language, "hate").sample(2000, random.Random(0))
    found = {name for post in posts for name, has in post.categories.items() if has}
    assert found == set(CATEGORIES)
