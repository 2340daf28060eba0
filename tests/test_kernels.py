import gc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.bundles.lexicon import ABSENT, Mark
from lafz.bundles.word_list import WordList, word_arrays
from lafz.jobs.spelling import suspects
from lafz.kernels import constant, kernel, packed
from lafz.kernels.directory import directory_of, directory_struct
from lafz.runtime.words.vocabulary import word_list_struct
from lafz.text.tokens import UNKNOWN_ID

FIND = kernel("find_words")


def test_the_headers_number_things_as_the_modules_do():
    expected = {mark.name: mark for mark in Mark} | {"ABSENT": ABSENT, "UNKNOWN_ID": UNKNOWN_ID}
    expected |= {n: getattr(suspects, n) for n in ("AS_TYPED", "NOT_FOUND", "FIRST_CANDIDATE")}
    assert {name: constant(name) for name in expected} == expected


@given(st.lists(st.text(), unique=True), st.lists(st.text()))
def test_any_key_reaches_a_kernel_whole(listed, others):
    words, keys = word_list_struct(WordList(word_arrays(listed))), [*listed, *others]
    FIND(words, packed(keys), len(keys), rows := np.empty(len(keys), np.int64))
    assert rows.tolist() == [listed.index(key) if key in listed else ABSENT for key in keys]


def test_a_struct_keeps_its_arrays_alive():
    words = word_list_struct(WordList(word_arrays(listed := list(map(str, range(50_000))))))
    gc.collect()
    # This would overwrite the struct's arrays if they had been freed.
    rows = np.ones((9, len(listed)), np.int64)
    FIND(words, packed(listed), len(listed), rows[0])
    assert rows[0].tolist() == list(range(len(listed)))


@pytest.mark.parametrize(
    ("rows", "error"), [(np.empty(2, np.int32), TypeError), (np.empty(4, int)[::2], ValueError)]
)
def test_an_array_of_another_type_or_with_gaps_is_refused(rows, error):
    with pytest.raises(error):
        FIND(word_list_struct(WordList(word_arrays(["a"]))), packed("ab"), 2, rows)


@given(
    st.lists(st.integers(0, 2**32 - 1), max_size=40), st.integers(0, 2**32 - 1), st.integers(1, 9)
)
def test_a_directory_bounds_the_place_of_any_hash(numbers, wanted, size):
    hashes = np.array(sorted(numbers), np.uint32)
    directory = directory_struct(directory_of(hashes, size))
    for one in (wanted, *numbers):
        bounds = kernel("bounds_of")(directory, one)
        assert (
            bounds[0] <= hashes.searchsorted(one) <= hashes.searchsorted(one, "right") <= bounds[1]
        )
