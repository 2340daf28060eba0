"""The kernels that search, each against a plain search in Python."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from lafz.bundles.bundle import SHIPPED, read_bundle
from lafz.bundles.components import TRANSLITERATION_TABLES, Symbols
from lafz.bundles.small_networks import EncoderWeights, StepWeights
from lafz.common.arrays import log_softmax
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder
from lafz.jobs.spelling.candidates.similar_words import offered_rows, similar_words_struct
from lafz.jobs.spelling.schema import Search
from lafz.kernels import array_of, constant, kernel, record, struct
from lafz.kernels.hashed_ids import hashed_ids_struct
from lafz.runtime.components import Components
from lafz.runtime.transliteration.encoder import LetterEncoder
from lafz.runtime.transliteration.step import step_struct
from lafz.runtime.transliteration.transducer import Transducer
from lafz.runtime.words.prefixes import chunks_of, prefix_arrays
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
    similar = similar_words_struct(lexicon, encoder, lambda _, build: build(), search)
    letters, rows = array_of("char")(typed.encode()), np.empty(3, np.int32)
    found = rows[: kernel("find_similar")(similar, (letters, len(letters) - 1), -math.inf, rows)]
    assert [promises[row] for row in found] == pytest.approx(best, abs=0.01)


@given(st.lists(st.text("abc", min_size=1, max_size=4), min_size=1, max_size=20), seeds)
def test_two_steps_of_the_typo_search_keep_the_likeliest_prefixes(words, seed):
    rng, chunks = np.random.default_rng(seed), ["a", "b", "c", "", "ab", "ba", "cc"]
    arrays = prefix_arrays(words, counts := rng.uniform(1, 999, len(words)))
    logs = -np.sort(rng.uniform(0, 5, len(chunks))).astype(np.float32)
    arcs = struct("Arcs", chunks=chunks_of(chunks), log_probabilities=logs, count=7, typed=1)

    def commonness(prefix):
        begun = counts[[word.startswith(prefix) for word in words]]
        return int(8 * (1 + np.log1p(begun.max()))) / 8 if len(begun) else 0

    guesses, meant, expected = np.zeros(1, record("Guess")), [""], {"": 0.0}
    for _ in range(2):
        found = np.empty(constant("MAX_GUESSES"), record("Guess"))
        given = hashed_ids_struct(arrays), guesses, len(guesses), arcs, -7.0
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
    bundle = SimpleNamespace(manifest=SimpleNamespace(files={}))
    symbols = SimpleNamespace(letters="ab", labels=labels)
    transducer = Transducer(
        SimpleNamespace(open=lambda _: next(graphs), bundle=bundle), "to_native", symbols
    )

    for word, found in zip(words, transducer(words), strict=True):
        beam = [(0.0, "", len(labels))]
        for letter in word:
            grown = [
                (log + step, spelt + labels[label], label)
                for log, spelt, last in beam
                for label, step in enumerate(table["..ab".index(letter), last].tolist())
            ]
            beam = [
                path for path in sorted(grown, reverse=True)[:10] if path[0] > max(grown)[0] - 8
            ]
        expected = {
            spelt: sum(math.exp(log) for log, other, _ in beam if other == spelt)
            for _, spelt, _ in beam
            if spelt
        }
        assert found == pytest.approx(expected, abs=1e-3)


def test_the_search_in_one_kernel_finds_what_the_search_by_steps_does():
    components = Components(read_bundle(SHIPPED / "hi-cocnn"))
    symbols = Symbols(**components.bundle.json(TRANSLITERATION_TABLES)["symbols"]["to-native"])
    with np.load(components.bundle.path("to-native-step.npz")) as stored:
        weights = StepWeights(**stored)
    with np.load(components.bundle.path("to-native-encoder.npz")) as stored:
        network, encoder = step_struct(weights), LetterEncoder(EncoderWeights(**stored))

    def encode(letters):
        """Each state carries its letter, which the step needs."""
        return [np.dstack([encoder(letters[0])[None], letters.astype("f")])]

    def step(states, before):
        table = np.full((len(states), len(symbols.labels)), -np.inf, "f")
        for row, state, history in zip(table, states, before, strict=True):
            own = np.empty(weights.choices[letter := int(state[-1])].sum(), "f")
            kernel("take_step")(network, letter, state, history, 1, own)
            row[weights.choices[letter]] = own
        return [table]

    graphs, bundle = iter([encode, step]), SimpleNamespace(manifest=SimpleNamespace(files={}))
    sources = components.graphs, SimpleNamespace(open=lambda _: next(graphs), bundle=bundle)
    words = ["namaste", "", "ghar-", "x", "çédille"]
    whole, by_steps = (
        Transducer(one, "to-native", symbols, components.vocabulary.prefixes)(words)
        for one in sources
    )
    assert whole == by_steps
    assert (max(whole[0], key=whole[0].get), whole[1]) == ("नमस्ते", {})
