"""The made-up language's bundle, as each earlier release wrote it."""

import random

import pytest

from lafz.jobs.engine import Engine
from lafz.jobs.requests import ClassifyRequest, PredictNextRequest, SpellcheckRequest
from lafz.settings import Settings
from tests.samples import FIRST_FORMAT_BUNDLE, SECOND_FORMAT_BUNDLE, SHIPPED_NAMES
from tests.tiny_language import MOODS, ONLY_IN_DICTIONARY, VERB_OF, misspell, sentence

NOUN, VERB = list(VERB_OF.items())[3]


@pytest.fixture(scope="module", params=[1, 2])
def old(request):
    bundle = {1: FIRST_FORMAT_BUNDLE, 2: SECOND_FORMAT_BUNDLE}[request.param]
    engine = Engine(Settings(device="cpu", models=[bundle], exclude=SHIPPED_NAMES))
    assert [model.manifest.format_version for model in engine.models] == [request.param]
    return engine


def test_it_predicts_and_favours_the_callers_words(old):
    def first(text):
        return old.predict_next(PredictNextRequest(text=text)).predictions[0].word

    assert first(f"{MOODS['glad'][0]} {NOUN}") == VERB
    if old.models[0].manifest.ngrams is None:  # a ranker learns that this language never repeats
        assert first(f"{NOUN} {VERB} . {ONLY_IN_DICTIONARY} " * 9 + ".") == ONLY_IN_DICTIONARY


def test_it_spells_in_context(old):
    request = SpellcheckRequest(text=f"{NOUN} {misspell(VERB)} .")
    read, plain = (
        old.spellcheck(request.model_copy(update={"context": context})).errors[0].suggestions[0]
        for context in (True, False)
    )
    assert read.word == VERB
    assert read.score > plain.score


@pytest.mark.parametrize("mood", MOODS)
def test_it_classifies(old, mood):
    request = ClassifyRequest(text=sentence(random.Random(0), mood), task="mood")
    assert old.classify(request).label == mood
