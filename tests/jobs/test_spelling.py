import pytest
from hypothesis import given, settings

from lafz.jobs.spelling.schema import SpellingConfig
from tests.samples import any_text, points


def suggested(error):
    return [suggestion["word"] for suggestion in error["suggestions"]]


def test_only_the_misspelt_word_changes_and_it_keeps_its_capital(check):
    text = "Hum {} gaye, Ali!  Rs. 500/-"
    assert check(text.format("Pakisttan"))["corrected"] == text.format("Pakistan")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(points("997 9BE 9DC 9BF 20 997 9BE 9A1 9BC 9BF"), id="nukta"),
        pytest.param(points("95B 930 93E"), id="longer in NFC"),
        pytest.param(points("9AC 9C7 9BE 9A8 20 985 9BE 9AE"), id="built vowels"),
        pytest.param(points("9B9 9A0 9BE 9A4 9CD 200D"), id="old khanda-ta"),
        pytest.param(points("92A 915 94D 200D 915 93E"), id="joiner"),
        pytest.param(points("9AC 9A8 9CD 200C 200C 9A7"), id="run of joiners"),
        pytest.param(points("9AB 9CD 9AF 9BE 9A8 20 985 9CD 9AF 9BE 9AA"), id="ya-phala"),
        pytest.param(points("92E 93E 901 20 92E 93E 902") + " हिंदी हिन्दी", id="nasal variants"),
        pytest.param(points("926 941 3A 916"), id="colon for visarga"),
        pytest.param(points("9E8 9EB 20 9EB 99F 9BF") + " বই", id="digits"),
        "bohat bahut bohot zara jara",
        "mjhe pta h smjh",
        "kal meeting cancel hai",
        "main to ghar par hun",
        "yaaaar aap 1000 www",
        "2mhara w8 kro 5baje A12 @xqzt #xqzt xqzt@example.com https://example.com/xqzt",
        points("1D421 1D41A 1D422"),
    ],
)
def test_text_as_people_type_it_is_not_flagged(check, text):
    answer = check(text)
    assert (answer["errors"], answer["corrected"]) == ([], text)


@pytest.mark.parametrize("text", ["", "\u200c", "25 !", "\u0964"])
def test_a_text_without_words_is_clean(check, text):
    assert check(text, language="bn")["errors"] == []


def test_offsets_are_code_points_of_the_text_as_sent(check):
    (error,) = check(points("1F600 20 95B 930 93E 20") + "धन्यावद")["errors"]
    assert (error["word"], error["start"], error["end"]) == ("धन्यावद", 6, 13)


def test_a_suggestion_is_applied_only_above_the_models_threshold(check, shipped):
    least = shipped["ur-Latn-cocnn"].components.bundle.config(SpellingConfig).apply_above
    errors = check("kuch mshkilat hain, xqzt Pakisttan shukirya elction", context=False)["errors"]
    sure = [error["suggestions"][0]["score"] > least for error in errors]
    applied = [error["applied"] for error in errors]
    assert all(is_sure for is_sure, is_applied in zip(sure, applied, strict=True) if is_applied)
    assert set(sure) == set(applied) == {True, False}


def test_a_suggestion_comes_with_its_joiner(check):
    (error,) = check(points("9B0 9CD 9AF 9BE 9B2 9BF 9BF"))["errors"]
    assert points("9B0 200D 9CD 9AF 9BE 9B2 9BF") in suggested(error)


def test_cosine_ranks_top_words_by_similarity_alone(check, shipped):
    (error,) = check("shukirya", method="cosine", top_k=20)["errors"]
    similarities = [suggestion["similarity"] for suggestion in error["suggestions"]]
    assert len(similarities) == 20
    assert similarities == sorted(similarities, reverse=True)
    assert "shukriya" in suggested(error)
    assert set(suggested(error)) <= set(shipped["ur-Latn-cocnn"].components.vocabulary.top_words)


@pytest.mark.parametrize("method", ["hybrid", "cosine"])
def test_known_words_are_accepted_and_offered(check, method):
    options = {"known_words": ["Zorblaxton"], "method": method}
    assert check("ye zorblaxton hai", strict=True)["errors"]
    assert not check("ye zorblaxton hai", strict=True, **options)["errors"]
    assert suggested(check("ye zorblaxtn hai", **options)["errors"][0])[0] == "Zorblaxton"


def test_an_offensive_word_is_neither_offered_nor_replaced_by_a_runner_up(check):
    assert "haramkhor" in suggested(check("haramkhhor", allow_offensive=True)["errors"][0])
    (error,) = check("haramkhhor")["errors"]
    assert "haramkhor" not in suggested(error)
    assert not error["applied"]


def test_every_occurrence_is_reported_in_order(check):
    errors = check("shukirya dost, bohat zabrdaast. shukirya")["errors"]
    assert [error["start"] for error in errors] == [0, 21, 32]


@settings(max_examples=60)
@given(any_text)
def test_corrected_differs_only_in_applied_spans(check, text):
    text = f"আমি {text}"
    answer = check(text, language="bn")
    rebuilt = text
    for error in reversed(answer["errors"]):
        assert text[error["start"] : error["end"]] == error["word"]
        if error["applied"]:
            rebuilt = rebuilt[: error["start"]] + suggested(error)[0] + rebuilt[error["end"] :]
    assert answer["corrected"] == rebuilt
