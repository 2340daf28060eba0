from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given

from lafz.text.scripts import is_word_in, main_script
from lafz.text.tokens import (
    CLASS_KEYS,
    HANDLE,
    LINK,
    NUMBER,
    UNKNOWN,
    Kind,
)
from tests.samples import any_text, points, tokenise

DANDA = "\u0964"


def keys(text, **counts):
    return [token.key for token in tokenise(text, Counter(counts).__getitem__)]


def spans(text):
    return [(token.start, token.end) for token in tokenise(text)]


@pytest.mark.parametrize(
    "word",
    [
        "915 93F 924 93E 92C",
        "9AC 9BE 982 9B2 9BE",
        "92A 915 94D 200D 915 93E",
        "9AC 9A8 9CD 200C 200C 9A7",
        "95B 930 93E",
        "1D421 1D41A 1D422",
    ],
)
def test_a_word_with_marks_or_joiners_is_one_token_spanning_what_was_typed(word):
    assert spans(points(word)) == [(0, len(word.split()))]


def test_a_text_of_joiners_has_no_token():
    assert tokenise("\u200c\u200c \u200d") == []


@pytest.mark.parametrize("stop", ["964", "7C", "9F7", "965", "7C 7C"])
def test_every_danda_ends_the_word_and_shows_no_script(stop):
    text = points(f"9AF 9BE 987 {stop}")
    assert keys(text) == [text[:3], DANDA]
    assert main_script(text, tokenise(text)) == "Bengali"
    assert main_script(points(stop), tokenise(points(stop))) is None


def test_a_colon_is_a_visarga_only_in_a_known_word():
    address, sorrow = points("92A 924 93E"), points("926 941 903 916")
    counts = {address: 9, sorrow: 9}
    assert keys(f"{address}:", **counts) == [address, ":"]
    assert keys(points("926 941 3A 916"), **counts) == [sorrow]
    assert len(keys(points("926 941 3A 916"))) == 3


@pytest.mark.parametrize(
    "text",
    [
        points("9E8 9EB"),
        points("968 96B"),
        points("9EB 99F 9BF"),
        "25",
        "1,000.50",
        "2mhara",
        "w8",
        "A12",
    ],
)
def test_anything_with_a_digit_is_a_number(text):
    assert keys(text) == [NUMBER]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("kya\u200bhal", [(0, 3), (4, 7)]),
        ("kya\u00a0hal", [(0, 3), (4, 7)]),
        ("\ufeffkya", [(1, 4)]),
        ("\U0001f600 bhto", [(0, 1), (2, 6)]),
    ],
)
def test_offsets_count_every_code_point(text, expected):
    assert spans(text) == expected


def test_stretched_letters_resolve_to_the_commoner_spelling():
    assert keys("yaaaar aap 1000", yaar=5, yar=1) == ["yaar", "aap", NUMBER]
    assert keys("nahiiii", nahi=5) == ["nahi"]


def test_links_handles_and_tags_are_not_words():
    text = "www https://example.com/aaa?b=c, ali@example.com @ali #kyaaa"
    assert keys(text) == [LINK, LINK, ",", LINK, HANDLE, "#kyaaa"]
    assert Kind.WORD not in {token.kind for token in tokenise(text)}


def test_typed_control_tokens_are_ordinary_text():
    assert keys("ye [MASK] kya") == ["ye", "[", "mask", "]", "kya"]
    assert not set(keys(" ".join(CLASS_KEYS))) & set(CLASS_KEYS)


def test_a_run_too_long_for_a_word_is_not_normalised():
    assert keys("\u0995" + "\u09bc\u09cd" * 50_000) == [UNKNOWN]


def test_a_link_does_not_outvote_the_words():
    text = "दो https://example.com/a-long-latin-address"
    assert main_script(text, tokenise(text)) == "Devanagari"


def test_a_word_of_two_scripts_is_in_neither():
    assert is_word_in("don't", "Latin")
    assert not is_word_in("mobileটা", "Latin")
    assert not is_word_in("mobileটা", "Bengali")


@given(any_text)
def test_spans_are_ordered_and_hold_every_letter(text):
    tokens = tokenise(text, len)
    assert all(token.key and 0 <= token.start < token.end <= len(text) for token in tokens)
    assert all(one.end <= other.start for one, other in pairwise(tokens))
    covered = {i for token in tokens for i in range(token.start, token.end)}
    assert all(i in covered for i, character in enumerate(text) if character.isalpha())


@given(any_text)
def test_a_trailing_space_changes_nothing(text):
    assert keys(text + " ") == keys(text)


@given(any_text)
def test_tokens_with_no_places_are_the_same_tokens(text):
    for variant in (text, f"{text} {'a' * 65}", text * 99):
        assert [t[:2] for t in tokenise.scan_without_spans(variant)] == [
            t[:2] for t in tokenise.scan(variant)
        ]
