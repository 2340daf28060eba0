import pytest

from lafz.text.tokeniser import tokeniser_for
from lafz.text.tokens import keys_of
from tests.samples import known_miss, points

urdu = tokeniser_for("ur")


@pytest.mark.parametrize(
    "typed", ["643 64A 627", "6A9 649 627", "6A9 640 6CC 627", "6A9 650 6CC 627", "FB90 FBFF FE8E"]
)
def test_arabic_forms_tatweel_and_vowel_marks_are_folded(typed):
    assert urdu.normalise(points(typed)) == points("6A9 6CC 627")


def test_its_own_marks_are_known():
    assert keys_of(urdu("ہے؟ ہاں۔ نہ?"))[1::2] == ["؟", "۔", "؟"]


def test_a_word_in_arabic_letter_forms_is_no_error(ask):
    text = f"یہ {points('643 64A 627')} ہے؟"
    answer = ask("spellcheck", text=text)
    assert (answer["language"], answer["errors"], answer["corrected"]) == ("ur", [], text)


@pytest.mark.parametrize(
    ("text", "typed", "meant"),
    [
        ("وہ بازار جارہا تھا", "جارہا", "جا رہا"),
        known_miss("یہ حکو مت کا فیصلہ ہے", "حکو مت", "حکومت"),
        ("وہ پاکس تان سے آیا ہے", "پاکس تان", "پاکستان"),
    ],
)
def test_missing_and_extra_spaces_are_found(ask, text, typed, meant):
    (error,) = ask("spellcheck", text=text)["errors"]
    assert (error["word"], error["suggestions"][0]["word"], error["kind"]) == (
        typed,
        meant,
        "spacing",
    )
