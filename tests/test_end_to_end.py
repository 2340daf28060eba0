"""Raw text to a served model, in a script that Lafz does not ship."""

import json
import random

import pytest

from lafz import Lafz
from tests import tiny_language
from tests.processes import serving
from tests.samples import SHIPPED_NAMES
from tests.tiny_language import MOODS, OFFENSIVE, ONLY_IN_DICTIONARY, VERB_OF


@pytest.fixture(scope="module")
def post(tiny):
    variables = {"LAFZ_MODELS": "bundles", "LAFZ_EXCLUDE": ",".join(SHIPPED_NAMES)}
    with serving(tiny.folder, **variables) as client:
        yield lambda route, **body: client.post(f"/{route}", json=body).raise_for_status().json()


def test_training_reports_its_dev_scores(tiny):
    assert '"dev_perplexity"' in tiny.run.stderr
    assert json.loads(tiny.run.stdout)["tasks"]["mood"]["dev_macro_f1"] > 95


def test_it_offers_the_shipped_models_jobs(tiny):
    (model,) = Lafz(tiny.bundle, exclude=SHIPPED_NAMES).models()
    assert model.jobs == ["predict-next", "spellcheck", "classify"]


def test_it_learned_each_nouns_verb(post):
    for noun, verb in VERB_OF.items():
        answer = post("predict-next", text=f"{MOODS['glad'][0]} {noun}", allow_offensive=True)
        assert (answer["language"], answer["predictions"][0]["word"]) == ("gu", verb)


def test_it_learned_the_moods(post):
    rng = random.Random(7)
    for mood in [*MOODS] * 10:
        text = tiny_language.sentence(rng, mood)
        assert post("classify", text=text, task="mood")["label"] == mood


@pytest.mark.parametrize("method", ["hybrid", "cosine"])
def test_it_learned_to_spell(post, method):
    right = 0
    for noun, verb in VERB_OF.items():
        text = f"{noun} {tiny_language.misspell(verb)} ."
        (error,) = post("spellcheck", text=text, method=method, allow_offensive=True)["errors"]
        right += error["suggestions"][0]["word"] == verb
    assert right >= 0.8 * len(VERB_OF)


def test_the_word_lists_reached_the_bundle(post):
    assert post("predict-next", prefix=ONLY_IN_DICTIONARY)["predictions"]
    assert not post("predict-next", prefix=OFFENSIVE)["predictions"]


def test_no_text_is_logged(post, tiny):
    post("spellcheck?private", text="ખાનગી private", language="gu")
    log = (tiny.folder / "server.log").read_text("utf-8")
    assert "Loaded tiny" in log
    assert "private" not in log
