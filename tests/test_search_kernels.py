"""The kernels that search, each against a plain search in Python."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from lafz.bundles.bundle import read_bundle
from lafz.common.arrays import log_softmax
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder
from lafz.jobs.spelling.candidates.similar_words import SimilarWords, offered_rows
from lafz.jobs.spelling.schema import Search
from lafz.kernels import constant, kernel, record, struct
from lafz.runtime.components import Components
from lafz.runtime.transliteration.transducer import Transducer
from lafz.runtime.words.prefixes import chunks_of, prefix_arrays, prefixes_of
from tests.samples import THIRD_FORMAT_BUNDLES

seeds = st.integers(0, 2**32 - 1)


@pytest.fixture(scope="module")
def lexicon():
    return Components(read_bundle(THIRD_FORMAT_BUNDLES / "tiny")).vocabulary.lexicon


@given(st.data())
def test_similar_words_are_the_commonest_for_their_edits(lexicon, data):
    words, encoder = list(lexicon.words), PhoneticEncoder({})
    word = data.draw(st.sampled_from(words))
    cut = data.draw(st.integers(0, len(word)))
    typed = word[:cut] + data.draw(st.text(word, min_size=1, max_size=1)) + word[cut + 1 :]

    def reach(key):
        (sounds,) = encoder([key])
        return {sounds, *(sounds[:i] + sounds[i + 1 :] for i in range(len(sounds)))}

    promises = {
        row: math.log1p(lexicon.counts[row]) - 4 * OSA.distance(typed, words[row])
        for row in offered_rows(lexicon).tolist()
        if words[row] != typed and reach(words[row]) & reach(typed)
    }
    best = sorted(promises.values(), reverse=True)[:3]
    search = Search(edit_cost=4, compared=1000, kept=3, margin=1000)
    (found,) = SimilarWords(lexicon, encoder, lambda _, build: build(), search)(
        [typed], [-math.inf]
    )
    assert [promises[row] for row in found] == pytest.approx(best, abs=0.01)


@given(st.lists(st.text("abc", min_size=1, max_size=4), min_size=1, max_size=20), seeds)
def test_two_steps_of_the_typo_search_keep_the_likeliest_prefixes(words, seed):
    rng, chunks = np.random.default_rng(seed), ["a", "b", "c", "", "ab", "ba", "cc"]
    arrays = prefix_arrays(words, rng.uniform(1, 999, len(words)))
    shift = 65 - len(arrays["table"]).bit_length()
    logs = -np.sort(rng.uniform(0, 5, len(chunks))).astype(np.float32)
    arcs = struct("Arcs", chunks=chunks_of(chunks), log_probabilities=logs, count=7, typed=1)

    def commonness(prefix):
        return arrays["table"][int(chunks_of([prefix])["term"][0]) >> shift] / 8

    guesses, meant, expected = np.zeros(1, record("Guess")), [""], {"": 0.0}
    for _ in range(2):
        found = np.empty(constant("MAX_GUESSES"), record("Guess"))
        given = prefixes_of(arrays), guesses, len(guesses), arcs, -7.0
        guesses = found[: kernel("extend_guesses")(*given, found, 0)]
        meant = [meant[guess["stem"]] + chunks[guess["arc"]] for guess in guesses]
        paths = [
            (log + step, stem + chunk)
            for stem, log in expected.items()
            for chunk, step in zip(chunks, logs.tolist(), strict=True)
        ]
        expected = {key: log for log, key in sorted(paths) if log > -7 and commonness(key)}
        ranks = sorted((log + commonness(key) for key, log in expected.items()), reverse=True)
        assert guesses["rank"].tolist() == pytest.approx(ranks[: len(found)], abs=1e-4)
        assert guesses["log_probability"] == pytest.approx([expected[k] for k in meant], abs=1e-4)


@given(st.lists(st.text("ab", min_size=1, max_size=5), min_size=1, max_size=3), seeds)
def test_the_beam_search_keeps_the_ten_likeliest_spellings(words, seed):
    labels = ["x", "y", "zz", ""]
    # In place of a network, a label's probability depends on the letter and the label before.
    table = np.random.default_rng(seed).normal(0, 2, (4, len(labels) + 1, len(labels)))
    table = np.apply_along_axis(log_softmax, 2, table).astype(np.float32)
    graphs = iter(
        [
            lambda letters: [letters],
            lambda states, before: [table[states, before[:, -1]]],
        ]
    )
    symbols = SimpleNamespace(letters="ab", labels=labels)
    transducer = Transducer(SimpleNamespace(open=lambda _: next(graphs)), "to_native", symbols)

    for word, found in zip(words, transducer(words), strict=True):
        beam = [(0.0, "", len(labels))]
        for letter in word:
            grown = [
                (log + step, spelt + labels[label], label)
                for log, spelt, last in beam
                for label, step in enumerate(table["..ab".index(letter), last].tolist())
            ]
            beam = [
                path for path in sorted(grown, reverse=True)[:10] if path[0] > max(grown)[0] - 9
            ]
        expected = {
            spelt: sum(math.exp(log) for log, other, _ in beam if other == spelt)
            for _, spelt, _ in beam
            if spelt
        }
        assert found == pytest.approx(expected, abs=1e-3)
