from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.bundles.ngram_table import MAX_IDS, NgramTable, entry_keys, ngram_table_struct
from lafz.kernels import kernel
from lafz_training.data.files import DataError
from lafz_training.fitting.counting import count_ngrams
from tests.twins import ngram_count

UNKNOWN, LINE = 0, 1
streams = st.lists(st.sampled_from([5, 6, 7, 70_000, MAX_IDS - 2]), min_size=3, max_size=11)


@given(streams, st.integers(1, 2))
def test_a_saved_table_gives_each_ngrams_count(tmp_path_factory, stream, least):
    path = tmp_path_factory.getbasetemp() / "ngrams.npz"
    count_ngrams(np.array(stream), [least, least]).write(path)
    table = NgramTable.read(path)
    for order in (2, 3):
        seen = Counter(zip(*(stream[i:] for i in range(order)), strict=False))
        kept = {ngram: count for ngram, count in seen.items() if count >= least}
        assert [ngram_count(table, n) for n in seen] == [kept.get(n, 0) for n in seen]


@given(st.integers(1, 10**9))
def test_a_large_count_is_kept_to_a_twentieth(count):
    pair = np.array([[5, 6]])
    stored = ngram_count(NgramTable.of(entry_keys(pair), np.array([count])), [5, 6])
    assert abs(stored - count) <= 0.05 * count + 0.5


@given(streams)
def test_a_table_knows_the_total_of_its_single_tokens(stream):
    arrays = count_ngrams(np.array(stream), [1, 1], shortest=1).arrays()
    assert kernel("count_unigrams")(ngram_table_struct(arrays)) == len(stream)


def test_no_ngram_has_an_unknown_word_or_reaches_into_another_line():
    table = count_ngrams(np.array([LINE, 5, 6, LINE, 7, UNKNOWN, 8]), [1, 1])
    triples = [[LINE, 5, 6], [5, 6, LINE], [6, LINE, 7], [7, UNKNOWN, 8]]
    assert [ngram_count(table, triple) for triple in triples] == [1, 1, 0, 0]


def test_a_lexicon_that_the_ids_cannot_hold_is_refused():
    with pytest.raises(DataError, match="too large"):
        count_ngrams(np.array([5, MAX_IDS]), [1])


def test_the_hash_is_the_one_that_stored_tables_were_made_with():
    assert entry_keys(np.array([[5, 6, 7]])).tolist() == [12650746816552240896]
