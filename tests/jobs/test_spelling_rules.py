"""What the checker knows of each language: its corrections, endings, variants and names."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.languages import listed_lines, spelling_rules
from lafz.text.morphology import Morphology
from lafz.text.tokeniser import tokeniser_for
from lafz_training.data.errors.misspellings import listed_corrections
from tests.samples import known_miss

MISSPELT = {"विश्वविधालय": "विश्वविद्यालय", "मिडिया": "मीडिया", "জনগন": "জনগণ"}


@pytest.mark.parametrize(("wrong", "right"), MISSPELT.items())
def test_a_common_misspelling_is_corrected_and_never_offered(ask, check, wrong, right):
    assert check(wrong)["corrected"] == right
    predicted = ask("predict-next", prefix=wrong[:-1], top_k=50)["predictions"]
    assert wrong not in [one["word"] for one in predicted]
    for method in ("hybrid", "cosine"):
        (error,) = check(wrong + wrong[-1], top_k=50, method=method, strict=True)["errors"]
        assert wrong not in [one["word"] for one in error["suggestions"]]


@pytest.mark.parametrize(("wrong", "right"), [("पगडंडीयों", "पगडंडियों"), ("झरोखो", "झरोखों")])
def test_a_pattern_mends_a_word_that_no_list_has(check, wrong, right):
    (error,) = check(f"इन {wrong} को देखो")["errors"]
    assert error["suggestions"][0]["word"] == right


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("वे लोग बहुत अच्छे है।", "हैं"),
        ("उसने कहा की वह कल आएगा।", "कि"),
        ("आज में बहुत खुश हूँ।", "मैं"),
        known_miss("খবরটা আমার মনে পরে গেল।", "পড়ে"),
    ],
)
def test_a_confused_word_is_found_by_its_context(check, text, right):
    (error,) = check(text, disabled_rules=["grammar"])["errors"]
    assert (error["kind"], error["suggestions"][0]["word"]) == ("confusion", right)
    assert error["confidence"] >= error["suggestions"][0]["score"]


@pytest.mark.parametrize(
    ("text", "right"), [("मैं वहां मां के साथ {}", "जाऊंगा"), ("मैं वहाँ माँ के साथ {}", "जाऊँगा")]
)
def test_variants_are_one_answer_in_the_texts_own_style(check, text, right):
    assert check(text.format("जाउंगा"))["corrected"] == text.format(right)


@pytest.mark.parametrize(
    "text",
    [
        "অন্য উপায়গুলিও দেখুন",
        "উপায়গুলিও",
        "बदलाव सहेजें",
        "मैं प्रतिदिन सुबह जल्दी उठता हूँ।",
        "सहेजें",
        "ye quarterly report hai",
        "quarterly",
    ],
)
def test_an_ending_a_first_word_or_an_english_word_is_no_error(check, text):
    assert check(text)["errors"] == []


def test_a_word_with_no_likely_correction_needs_strict(check):
    text = "वह झ्वांग्फ्लूक्स्ट्रा गया।"
    assert check(text)["errors"] == []
    (error,) = check(text, strict=True)["errors"]
    assert (error["kind"], error["applied"]) == ("unknown", False)


@pytest.mark.parametrize("word", ["intikhabt", "Pakisttan"])
def test_a_word_that_the_text_repeats_is_doubted_less(check, word):
    once, often = (check(f"{word} hua. " * times, context=False)["errors"] for times in (1, 3))
    assert often == [] or often[0]["confidence"] < once[0]["confidence"]
    assert once


@pytest.mark.parametrize("word", ["লাফজের", "লাফজে", "লাফজকেও"])
def test_a_known_word_covers_its_inflections(check, word):
    text = f"আমি {word} কথা বলছি"
    assert check(text, strict=True)["errors"]
    assert check(text, strict=True, known_words=["লাফজ"])["errors"] == []


def test_a_visarga_that_stands_for_a_colon_becomes_one(check):
    answer = check("प्रथम विश्व युद्धः बर्बादी के बीच, अतः दुःख हुआ")
    (error,) = answer["errors"]
    assert (error["kind"], error["suggestions"][0]["word"]) == ("punctuation", "युद्ध:")


@pytest.mark.parametrize("text", ["खास बातः यह नया है", known_miss("प्रथम विश्व युद्धः बर्बादी के बीच")])
def test_that_colon_is_applied(check, text):
    assert check(text)["corrected"] == text.replace("ः", ":")


def test_after_a_word_alone_the_colon_is_only_offered(check):
    (error,) = check("नामः")["errors"]
    assert [one["word"] for one in error["suggestions"][:2]] == ["नाम", "नाम:"]
    assert not error["applied"]


@pytest.mark.parametrize("language", ["bn", "hi", "ur-Latn"])
def test_no_word_is_listed_as_both_right_and_wrong_or_has_two_corrections(language):
    listed = listed_corrections(language, tokeniser_for(language))
    rows = (line.split(":") for line in listed_lines(language, "corrections.txt"))
    assert len(listed) == sum(len(wrongs.split()) for _, wrongs in rows)
    assert listed.keys().isdisjoint(listed.values())


@given(st.text("কলরগটাোেিুইও", max_size=12))
def test_each_reading_of_a_word_is_its_stem_with_an_ending(word):
    morphology = Morphology(spelling_rules("bn"))
    for stem, lemma in morphology.lemmas(word):
        assert lemma.startswith(stem)
        assert stem != word
        assert morphology.inflects(stem, word)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [("पयर्टकों", "पर्यटकों"), ("अपराधिक", "आपराधिक"), ("পরিমন্ডলে", "পরিমণ্ডলে"), ("দৃশ্যাবলী", "দৃশ্যাবলি")],
)
def test_a_corpus_word_that_breaks_a_rule_of_orthography_gets_a_suggestion(check, wrong, right):
    (error,) = check(wrong)["errors"]
    assert (error["suggestions"][0]["word"], error["applied"]) == (right, False)
    assert not check(right)["errors"]
