import pytest
from hypothesis import given

from lafz.text.forms import decompose, match_capitals, unstretched
from tests.samples import any_text, normalise, points, tokenise


@pytest.mark.parametrize(
    ("typed", "other"),
    [
        pytest.param("997 9BE 9DC 9BF", "997 9BE 9A1 9BC 9BF", id="Bengali nukta"),
        pytest.param("95B 930 93E", "91C 93C 930 93E", id="Hindi nukta"),
        pytest.param("9AC 9C7 9BE 9A8", "9AC 9CB 9A8", id="two-part o"),
        pytest.param("9AC 9BE 9C7 9A8", "9AC 9CB 9A8", id="two-part o, reversed"),
        pytest.param("9AE 9C7 9D7", "9AE 9CC", id="two-part au"),
        pytest.param("985 9BE 9AE", "986 9AE", id="Bengali built vowel"),
        pytest.param("905 93E 92E", "906 92E", id="Hindi built vowel"),
        pytest.param("905 93E 948 930", "914 930", id="vowel built from three"),
        pytest.param("9B9 9A0 9BE 9A4 9CD 200D", "9B9 9A0 9BE 9CE", id="old khanda-ta"),
        pytest.param("92A 915 94D 200D 915 93E", "92A 915 94D 915 93E", id="joiner"),
        pytest.param("9AC 9A8 9CD 200C 200C 9A7", "9AC 9A8 9CD 9A7", id="run of joiners"),
        pytest.param("1D421 1D41A 1D422", "68 61 69", id="decorative letters"),
    ],
)
def test_one_word_in_two_encodings_has_one_key(typed, other):
    assert normalise(points(typed)) == normalise(points(other))


@pytest.mark.parametrize(
    "word",
    [
        pytest.param("9AB 9CD 9AF 9BE 9A8", id="ya-phala"),
        pytest.param("985 9CD 9AF 9BE 9AA", id="ya-phala on a vowel"),
        pytest.param("9B9 9A0 9BE 9A4 9CD", id="ta and hasanta"),
        pytest.param("939 901 938", id="chandrabindu"),
        pytest.param("939 902 938", id="anusvara"),
        pytest.param("915 941 932", id="vowel sign"),
        pytest.param("92A 93E 928 940", id="spacing marks"),
    ],
)
def test_good_words_are_left_as_they_are(word):
    assert normalise(points(word)) == points(word)


@given(any_text)
def test_normalising_twice_equals_normalising_once(text):
    assert normalise(normalise(text)) == normalise(text)


@pytest.mark.parametrize("joiner", ["200D", "200C", ""])
def test_ra_with_ya_phala_is_displayed_with_its_joiner(joiner):
    shown = tokenise.display_form(points(f"9B0 {joiner} 9CD 9AF 9BE 9B2 9BF"))
    assert shown == points("9B0 200D 9CD 9AF 9BE 9B2 9BF")


def test_a_reph_gains_no_joiner():
    assert tokenise.display_form(points("9B8 9C2 9B0 9CD 9AF")) == points("9B8 9C2 9B0 9CD 9AF")


def test_an_e_kar_is_a_prefix_of_an_o_kar():
    assert decompose(points("9AC 9CB 9A8")).startswith(decompose(points("9AC 9C7")))


def test_stretched_letters_are_tried_as_two_and_as_one():
    assert unstretched("yaaaar") == ["yaar", "yar"]
    assert unstretched("aap") == []
    assert len(unstretched("aaabbb" * 10)) == 16


@pytest.mark.parametrize(
    ("typed", "shown"), [("sh", "shukriya"), ("S", "Shukriya"), ("SH", "SHUKRIYA")]
)
def test_capitals_follow_what_was_typed(typed, shown):
    assert match_capitals("shukriya", typed) == shown
