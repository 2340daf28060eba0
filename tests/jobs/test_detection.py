import pytest
from hypothesis import given

from lafz import Lafz, RequestError
from tests.samples import any_text

ENGLISH = "I will send you the detials tomorrow morning"
BENGALI = "ami kal tomar sathe dekha korbo"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (ENGLISH, "en"),
        (BENGALI, "bn-Latn"),
        ("yaar meeting cancel ho gayi, please update kar do", "ur-Latn"),
        ("nice product and very good quality", "en"),
        ("आज office meeting cancel है", "hi"),
        ("آپ کیسے ہیں", "ur"),
        ("ধন্যবাদ https://example.com/a-long-link @somebody", "bn"),
        ("привет", "und"),
        ("12 !", "und"),
    ],
)
def test_a_texts_language(ask, text, language):
    assert ask("detect-language", text=text)["language"] == language


def test_each_word_has_its_own(ask):
    words = ask("detect-language", text="😀 ami kal office jabo, ঠিক 5 @x")["words"]
    assert [(word["word"], word["start"], word["language"]) for word in words] == [
        ("ami", 2, "bn-Latn"),
        ("kal", 6, "bn-Latn"),
        ("office", 10, "en"),
        ("jabo", 17, "bn-Latn"),
        ("ঠিক", 23, "bn"),
    ]


@given(any_text)
def test_any_text_has_scores_that_sum_to_one(library, text):
    answer = library.detect_language(text)
    assert sum(answer.scores.values()) == pytest.approx(1)
    assert answer.scores[answer.language] == max(answer.scores.values())
    assert all(text[word.start : word.end] == word.word for word in answer.words)


@pytest.mark.parametrize(
    "text", ["कल meeting", "कल pratinidhimandal", "कल @somebody_with_a_long_name"]
)
def test_one_latin_word_never_decides(ask, text):
    answer = ask("predict-next", text=text)
    assert (answer["language"], answer["warnings"]) == ("hi", [])


@pytest.mark.parametrize("language", ["auto", "ur-Latn"])
@pytest.mark.parametrize("text", [ENGLISH, BENGALI])
def test_another_language_gets_a_warning_and_no_urdu_words(ask, text, language):
    answer = ask("spellcheck", text=text, language=language, strict=True)
    assert (answer["language"], answer["errors"]) == ("ur-Latn", [])
    assert [warning["code"] for warning in answer["warnings"]] == ["other_language"]


def test_an_urdu_sentence_among_english_ones_is_still_checked(ask):
    text = f"{ENGLISH}. Aap ka bohat shukirya mere dost. {ENGLISH}."
    assert [error["word"] for error in ask("spellcheck", text=text)["errors"]] == ["shukirya"]


def test_a_script_that_the_named_model_does_not_read_gets_a_warning(ask):
    (warning,) = ask("classify", text="আমি ভালো আছি", language="hi")["warnings"]
    assert (warning["code"], "Bengali" in warning["detail"]) == ("other_language", True)


def test_a_word_that_no_model_of_the_job_reads_does_not_refuse_the_rest(ask):
    assert ask("fill-mask", text="कल [MASK] meeting hai")["language"] == "ur-Latn"
    assert ask("predict-next", text="да kal milte")["language"] == "ur-Latn"


def test_without_the_detector_latin_letters_are_roman_urdu():
    lafz = Lafz(exclude=["language-detector"], device="cpu")
    assert lafz.classify(BENGALI).model == "ur-Latn-cocnn"
    with pytest.raises(RequestError, match="No loaded model can do detect-language"):
        lafz.detect_language(BENGALI)
