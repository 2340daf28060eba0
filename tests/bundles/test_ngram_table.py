from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.bundles.ngram_table import MOST_IDS, NgramTable, entry_keys
from lafz_training.data.files import DataError
from lafz_training.fitting.counting import count_ngrams, lone_ngrams

UNKNOWN, LINE = 0, 1
streams = st.lists(st.sampled_from([5, 6, 7, 70_000, MOST_IDS - 2]), min_size=3, max_size=11)


@given(streams, st.integers(1, 2))
def test_a_saved_table_gives_each_ngrams_count(tmp_path_factory, stream, least):
    path = tmp_path_factory.getbasetemp() / "ngrams.npz"
    count_ngrams(np.array(stream), [least, least]).write(path)
    table = NgramTable.read(path)
    for order in (2, 3):
        seen = Counter(zip(*(stream[i:] for i in range(order)), strict=False))
        kept = {ngram: count for ngram, count in seen.items() if count >= least}
        assert table.counts(np.array(list(seen))).tolist() == [kept.get(n, 0) for n in seen]


@given(st.integers(1, 10**9))
def test_a_large_count_is_kept_to_a_twentieth(count):
    pair = np.array([[5, 6]])
    (stored,) = NgramTable.of(entry_keys(pair), np.array([count])).counts(pair)
    assert abs(stored - count) <= 0.05 * count + 0.5


@given(streams)
def test_a_table_knows_the_total_of_its_single_tokens(stream):
    assert count_ngrams(np.array(stream), [1, 1], shortest=1).total() == len(stream)


def test_no_ngram_has_an_unknown_word_or_reaches_into_another_line():
    table = count_ngrams(np.array([LINE, 5, 6, LINE, 7, UNKNOWN, 8]), [1, 1])
    triples = [[LINE, 5, 6], [5, 6, LINE], [6, LINE, 7], [7, UNKNOWN, 8]]
    assert table.counts(np.array(triples)).tolist() == [1, 1, 0, 0]


def test_lone_ngrams_come_first_from_where_the_corpus_repeats_itself():
    fresh, passage = np.arange(100, 6100), np.arange(10, 20)
    stream = np.concatenate([fresh, passage, [30], passage, [31, 32]])
    spared = lone_ngrams(stream, stream != 32, 3, most=7)
    table = count_ngrams(stream, [2, 2], spared)
    triples = [[18, 19, 30], [18, 19, 31], [10, 11, 12], [19, 31, 32], [5000, 5001, 5002]]
    assert len(spared) == 7
    assert table.counts(np.array(triples)).tolist() == [1, 1, 2, 0, 0]


@given(streams, st.integers(2, 3), st.integers(0, 9))
def test_sparing_adds_only_ngrams_seen_once(stream, order, most):
    stream = np.array(stream * 2 + [8])
    spared = lone_ngrams(stream, stream > 0, order, most)
    least = [2] * (order - 1)
    added = np.setdiff1d(
        count_ngrams(stream, least, spared).entries, count_ngrams(stream, least).entries
    )
    assert len(added) <= most
    assert added.tolist() == sorted(spared.tolist())  # a count of 1 adds no bits to a key


def test_a_lexicon_that_the_ids_cannot_hold_is_refused():
    with pytest.raises(DataError, match="too large"):
        count_ngrams(np.array([5, MOST_IDS]), [1])


def test_the_hash_is_the_one_that_stored_tables_were_made_with():
    assert entry_keys(np.array([[5, 6, 7]])).tolist() == [12650746816552240896]
