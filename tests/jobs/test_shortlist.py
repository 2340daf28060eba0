import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.bundles.bundle import read_bundle
from lafz.common.slices import finish
from lafz.jobs.next_word.reranker import Reranker
from lafz.jobs.next_word.shortlist import Query
from lafz.runtime.components import Components
from tests.samples import THIRD_FORMAT_BUNDLES
from tests.twins import PlainNgrams


@pytest.fixture(scope="module")
def components():
    return Components(read_bundle(THIRD_FORMAT_BUNDLES / "tiny"))


@pytest.fixture(scope="module")
def rerank(components):
    return Reranker(components)


@pytest.fixture(scope="module")
def words(components):
    return list(components.vocabulary.lexicon.words)


def weights_of(data, words):
    cut = st.builds(lambda word, size: word[:size], st.sampled_from(words), st.integers(1, 9))
    return data.draw(st.dictionaries(cut | st.text(min_size=1), st.floats(0.01, 1), max_size=5))


@given(st.data())
def test_each_word_has_the_greatest_weight_of_the_keys_that_it_fits(rerank, words, data):
    beginnings, whole = weights_of(data, words), weights_of(data, words)
    spans = rerank.shortlister.completer(beginnings, whole)
    found = [
        (words[row], s.weight)
        for s in spans.items[0 : spans.size]
        for row in range(s.start, s.stop)
    ]
    expected = {
        word: max([whole.get(word, 0), *(w for k, w in beginnings.items() if word.startswith(k))])
        for word in words
    }
    assert found == [(word, weight) for word, weight in expected.items() if weight]


@given(st.data())
def test_the_candidates_fit_the_prefix_and_share_its_probability(rerank, words, data):
    text = data.draw(st.lists(st.sampled_from([*words[:9], ".", "?!"]), max_size=120))
    prefix = data.draw(st.sampled_from(words))[: data.draw(st.integers(1, 3))]
    queries = [Query(text, rerank.shortlister.completer({prefix: 1}, {})), Query(text, top_k=50)]
    completed, predicted = finish(rerank(queries))
    for found in (completed, predicted):
        assert len(set(found.rows)) == len(found.rows)
        probabilities = [probability for _, probability in found.words()]
        assert probabilities == sorted(probabilities, reverse=True)
        assert sum(probabilities) < 1 + 1e-6
    fitting = {row for row, word in enumerate(words) if word.startswith(prefix)}
    assert set(completed.rows) <= fitting
    assert len(completed.rows) >= min(len(fitting), 30)
    assert len(completed.rows) < len(fitting) or sum(
        dict(completed.words()).values()
    ) == pytest.approx(1)


def test_a_words_features_are_its_uses_and_its_counts(components, rerank, words):
    a, b, c = [word for word in components.vocabulary.top_words if word in words][:3]
    text = [a, b, c, b, c, a, b]
    (shortlists,) = finish(rerank.shortlister([Query(text)]))
    (found,) = shortlists.candidates
    columns = dict(zip(rerank.shortlister.names, shortlists.features.T, strict=True))
    matching_row = found.rows.index(words.index(c))
    uses = [
        math.expm1(columns[name][matching_row]) for name in ("uses", "uses_after_1", "uses_after_2")
    ]
    assert [*uses, columns["recency"][matching_row]] == pytest.approx([2, 2, 1, 3**-0.5])

    plain = PlainNgrams(components)
    counts = np.array([plain.count(b, words[row]) for row in found.rows[: found.query.listed]])
    assert counts.any()
    assert np.expm1(columns["count_after_1"][:-1]) == pytest.approx(counts, rel=1e-4)
    assert np.exp(columns["prior"]).sum() == pytest.approx(1)
