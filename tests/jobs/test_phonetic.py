from hypothesis import given
from hypothesis import strategies as st

from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder, PhoneticIndex, phonetic_arrays

ENCODER = PhoneticEncoder({"a": "", "q": "k"})
words = st.text("aqkbcক", min_size=1, max_size=7)


def test_a_phonetic_key_drops_vowels_and_repeats_and_merges_like_sounds():
    assert ENCODER(["qabbak", "a", "aa", "kaq", "kb"]) == ["kbk", "", "", "k", "kb"]
    assert ENCODER([]) == []


def reach(word):
    (sounds,) = ENCODER([word])
    return {sounds, *(sounds[:i] + sounds[i + 1 :] for i in range(len(sounds)))}


@given(st.lists(words, max_size=30), words)
def test_the_index_finds_the_keys_that_meet_within_one_deletion_each(keys, typed):
    expected = [index for index, key in enumerate(keys) if reach(key) & reach(typed)]
    assert PhoneticIndex(phonetic_arrays(keys, ENCODER), ENCODER).near(typed) == expected
