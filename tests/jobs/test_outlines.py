from hypothesis import given
from hypothesis import strategies as st

from lafz.jobs.spelling.outlines import OutlineIndex, Outliner

OUTLINER = Outliner({"a": "", "q": "k"})
words = st.text("aqkbcক", min_size=1, max_size=7)


def test_an_outline_drops_vowels_and_repeats_and_merges_like_sounds():
    assert OUTLINER(["qabbak", "a", "aa", "kaq", "kb"]) == ["kbk", "", "", "k", "kb"]
    assert OUTLINER([]) == []


def reach(word):
    (outline,) = OUTLINER([word])
    return {outline, *(outline[:i] + outline[i + 1 :] for i in range(len(outline)))}


@given(st.lists(words, max_size=30), words)
def test_the_index_finds_the_outlines_that_meet_within_one_deletion_each(keys, typed):
    expected = [place for place, key in enumerate(keys) if reach(key) & reach(typed)]
    assert sorted(set(OutlineIndex(keys, OUTLINER).near([typed])[1].tolist())) == expected
