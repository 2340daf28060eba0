import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz import Lafz
from lafz.bundles.bundle import read_bundle
from lafz.bundles.word_list import ABSENT, WordList, word_arrays
from lafz.runtime.storage.indexes import Indexes
from tests.samples import FIRST_FORMAT_BUNDLE, SHIPPED_NAMES
from tests.tiny_language import VERB_OF, misspell

words = st.text("abক্😀", max_size=4)


@given(st.sets(words.filter(bool)), words)
def test_a_word_list_is_its_sorted_words(listed, other):
    found = WordList(word_arrays(listed := sorted(listed)))
    assert list(found) == [found[row] for row in range(len(found))] == listed
    assert found.take(np.arange(len(listed))[::-1]) == listed[::-1]
    assert list(map(found.row, listed)) == list(range(len(listed)))
    assert (found.row(other) == ABSENT) == (other not in listed)


@given(st.dictionaries(words, st.dictionaries(words, st.integers())), words)
def test_a_table_is_its_dict(entries, other):
    table = Indexes(read_bundle(FIRST_FORMAT_BUNDLE)).table("own", lambda: entries)
    assert [table.get(key, None) for key in [*entries, other]] == [
        *entries.values(),
        entries.get(other),
    ]


def test_an_index_is_built_once_and_again_if_it_is_damaged(tmp_path):
    builds = []

    def read():
        indexes = Indexes(read_bundle(FIRST_FORMAT_BUNDLE), tmp_path)
        return indexes("own", lambda: builds.append(1) or {"a": np.arange(999), "b": np.zeros(0)})

    assert read()["a"].tolist() == read()["a"].tolist() == list(range(999))
    assert (len(builds), read()["a"].flags.writeable) == (1, False)
    for count, damage in enumerate(
        (lambda path: path.write_bytes(path.read_bytes()[:300]), lambda path: path.unlink()), 2
    ):
        damage(next(tmp_path.rglob("a.npy")))
        assert (read()["a"][-1], read()["a"][-1], len(builds)) == (998, 998, count)


@pytest.mark.parametrize("folder", ["cache", "file/cache"])
def test_answers_are_the_same_with_a_folder_that_is_new_filled_or_unusable(
    tmp_path, monkeypatch, folder
):
    def check():
        text = " ".join(f"{noun} {misspell(verb)} ." for noun, verb in VERB_OF.items())
        return Lafz(FIRST_FORMAT_BUNDLE, exclude=SHIPPED_NAMES).spellcheck(text)

    expected = check()
    (tmp_path / "file").touch()
    monkeypatch.setenv("LAFZ_CACHE_DIR", str(tmp_path / folder))
    assert check() == check() == expected
    assert any(tmp_path.rglob("*.npy")) == (folder == "cache")
    for array in tmp_path.rglob("*.npy"):
        array.write_bytes(array.read_bytes()[:-1])
    assert check() == expected
