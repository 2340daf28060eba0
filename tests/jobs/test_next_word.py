from dataclasses import asdict

import pytest

from lafz import Lafz
from lafz.text.scripts import is_word_in
from tests.samples import alike, points


@pytest.fixture
def words(ask):
    return lambda **body: [p["word"] for p in ask("predict-next", **body)["predictions"]]


@pytest.fixture
def top_words(shipped):
    return set(shipped["ur-Latn-cocnn"].components.vocabulary.top_words)


@pytest.mark.parametrize(
    ("text", "language"), [("আমি আজ", "bn"), ("मैं आज", "hi"), ("main aaj", "ur-Latn")]
)
def test_each_language_is_detected_and_a_trailing_space_changes_nothing(ask, text, language):
    answer = ask("predict-next", text=text)
    assert (answer["language"], answer["model"]) == (language, f"{language}-cocnn")
    assert ask("predict-next", text=f"{text} ") == answer


def test_what_is_remembered_of_a_text_changes_no_answer(library):
    text, prefixes = "मैं कल सुबह अपने", ["द", "", "दो", "दोस", "द", "घ"]
    warm = [asdict(library.predict_next(text, prefix=prefix)) for prefix in prefixes]
    cold = Lafz(device="cpu")
    backwards = [asdict(cold.predict_next(text, prefix=prefix)) for prefix in prefixes[::-1]]
    assert backwards[::-1] == alike(warm)
    assert warm[0] == warm[4]


def test_predictions_are_words_best_first(ask):
    predictions = ask("predict-next", text="यह सही है", top_k=50)["predictions"]
    probabilities = [p["probability"] for p in predictions]
    assert len(probabilities) == 50
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0 < sum(probabilities) <= 1
    assert all(is_word_in(p["word"], "Devanagari") for p in predictions)


def test_completions_come_from_the_whole_lexicon_and_sum_to_one(ask, top_words):
    predictions = ask("predict-next", prefix="shukriy", top_k=50)["predictions"]
    assert all(p["word"].startswith("shukriy") for p in predictions)
    assert {p["word"] for p in predictions} - top_words
    assert sum(p["probability"] for p in predictions) == pytest.approx(1)


@pytest.mark.parametrize("prefix", ["zzqqxx", "a" * 1000, "12", "two words"])
def test_a_prefix_of_no_word_has_no_completion(words, prefix):
    assert words(text="ye", prefix=prefix) == []


@pytest.mark.parametrize("top_k", [5, 10])
def test_a_rare_name_in_the_text_is_offered_again(words, top_words, top_k):
    assert "chkwal" not in top_words
    earlier = "hum zila chkwal gaye thay aur phir wapas aa gaye. ab dobara"
    assert "chkwal" in words(text=f"{earlier} zila", top_k=top_k)
    assert "chkwal" not in words(text=earlier)
    assert words(text=f"{earlier} zila", prefix="ch")[0] == "chkwal"


def test_probabilities_stay_within_one_however_often_a_word_repeats(ask):
    predictions = ask("predict-next", text="wah " * 500, top_k=50)["predictions"]
    assert sum(p["probability"] for p in predictions) <= 1


def test_a_word_that_fills_the_text_comes_first(words):
    assert words(text="wah " * 500)[0] == "wah"


@pytest.mark.parametrize("language", ["auto", "bn-Latn"])
def test_roman_bengali_has_its_own_model(ask, language):
    answer = ask("predict-next", text="ami tomake khub", prefix="val", language=language)
    assert (answer["model"], answer["predictions"][0]["word"][:4]) == ("bn-Latn-cocnn", "valo")


def test_capitals_follow_the_prefix(words):
    assert words(text="Aap Kaise") == words(text="aap kaise")
    assert words(text="aap", prefix="K") == [word.title() for word in words(text="aap", prefix="k")]


def test_an_e_kar_may_still_become_an_o_kar(words):
    assert points("9AC 9CB 9A8") in words(text="আমার ছোট", prefix=points("9AC 9C7"), top_k=20)


def test_a_completion_comes_with_its_joiner(words):
    completions = words(prefix=points("9B0 9CD 9AF 9BE 9B2"))
    assert points("9B0 200D 9CD 9AF 9BE 9B2 9BF") in completions


@pytest.mark.parametrize("word", ["হারামজাদা", "हरामखोर", "harami"])
def test_offensive_words_come_only_when_allowed(words, word):
    assert word not in words(prefix=word[:-1], top_k=50)
    assert word in words(prefix=word[:-1], top_k=50, allow_offensive=True)


@pytest.mark.parametrize("word", ["hai", "aurat", "hindu", "chawal", "gandum", "চোদ্দ", "कंजरवेटिव"])
def test_ordinary_words_near_offensive_ones_are_offered(words, word):
    assert word in words(prefix=word)


def test_an_empty_text_starts_a_line(words):
    assert len(words(text="", language="hi")) == 5
