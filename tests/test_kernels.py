import gc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.bundles.lexicon import ABSENT, Mark
from lafz.bundles.word_list import CHECK_BITS, WordList, word_arrays
from lafz.jobs.spelling import suspects
from lafz.jobs.spelling.context.features import KINDS
from lafz.kernels import END_OF_ROW, constant, kernel, packed, unpacked
from lafz.kernels.hashed_ids import hashed_id_arrays, hashed_ids_struct
from lafz.runtime.transliteration.spellers import Capitals
from lafz.runtime.words.vocabulary import word_list_struct
from lafz.text.tokens import UNKNOWN_ID

FIND = kernel("find_words")


def test_the_headers_number_things_as_the_modules_do():
    expected = {mark.name: mark for mark in Mark} | {"ABSENT": ABSENT, "UNKNOWN_ID": UNKNOWN_ID}
    expected |= {"CHECK_BITS": CHECK_BITS, "END_OF_ROW": END_OF_ROW[0]}
    expected |= {kind.name: number for number, kind in enumerate(KINDS)}
    expected |= {"NAME_CAPITAL": Capitals.NAME, "ALL_CAPITALS": Capitals.ALL}
    expected |= {n: getattr(suspects, n) for n in ("AS_TYPED", "NOT_FOUND", "FIRST_CANDIDATE")}
    assert {name: constant(name) for name in expected} == expected


@given(st.lists(st.text(), unique=True), st.lists(st.text()))
def test_any_key_reaches_a_kernel_whole(listed, others):
    words, keys = word_list_struct(WordList(word_arrays(listed))), [*listed, *others]
    FIND(words, packed(keys), len(keys), rows := np.empty(len(keys), np.int64))
    assert rows.tolist() == [listed.index(key) if key in listed else ABSENT for key in keys]
    assert unpacked(packed(keys)) == keys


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


hashes = st.integers(0, 2**32 - 1) | st.sampled_from([0, 1, 2**31, 2**32 - 1])
pairs = st.tuples(hashes, st.integers(0, 7) | st.integers(0, 5000))


@given(st.sets(pairs, max_size=40), pairs, st.integers(1, 9))
def test_a_table_of_hashed_ids_is_its_sorted_pairs(listed, other, per_part):
    listed = sorted(listed)
    columns = np.array(listed, np.uint32).reshape(-1, 2).T
    table = hashed_ids_struct(hashed_id_arrays(*columns, 32, per_part))
    for pair in (other, *listed):
        ids, run = [i for code, i in listed if code == pair[0]], kernel("ids_of")(table, pair[0])
        assert [run.entries[i] & table.id_mask for i in range(run.size)] == ids
        assert kernel("first_id_of")(table, pair[0]) == [*ids, -1][0]
        index = listed.index(pair) if pair in listed else -1
        assert kernel("index_of_pair")(table, *pair) == index
        assert kernel("index_in_run")(table, run, pair[1]) == index
