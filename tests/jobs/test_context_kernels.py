"""The kernels that read a word between its neighbours, each against plain Python."""

import json
import math
from itertools import islice, pairwise, product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from lafz.bundles.bundle import SHIPPED, read_bundle
from lafz.common.arrays import softmax
from lafz.common.slices import finish
from lafz.jobs.spelling.budget import Budget
from lafz.jobs.spelling.candidates.known_words import NO_KNOWN_WORDS
from lafz.jobs.spelling.context.features import NAMES, ContextFeatures
from lafz.jobs.spelling.passage import PassageReader, is_trusted
from lafz.jobs.spelling.ranking.word_ranker import WordRanker
from lafz.jobs.spelling.schema import CONFUSIONS, SpellingConfig
from lafz.jobs.spelling.suspects import Suspicion
from lafz.kernels import kernel, packed_rows
from lafz.runtime.components import Components
from lafz.runtime.transliteration.context import in_context
from lafz.runtime.transliteration.spellers import Spellings
from lafz.text.tokens import LINE_START
from tests.twins import PlainNgrams

WORDS = "उन्होंने कहा कहां कि की यह है हैं में मैं ने के लिए और ओर भारत सरकार झझझझझ"
words = st.sampled_from(WORDS.split())
texts = st.lists(words, min_size=1, max_size=9)


@pytest.fixture(scope="module")
def components():
    return Components(read_bundle(SHIPPED / "hi-cocnn"))


@pytest.fixture(scope="module")
def plain(components):
    return PlainNgrams(components)


@pytest.fixture(scope="module")
def confusions(components):
    return json.loads(components.bundle.text(CONFUSIONS))


@given(st.lists(words, min_size=1, max_size=3))
def test_an_ngrams_probability_backs_off_to_shorter_ones(components, plain, keys):
    ids = components.vocabulary.ids(keys)[None]
    assert components.ngrams.lifts(ids)[0] == pytest.approx(plain.lift(*keys))


@pytest.fixture(scope="module")
def speller(components):
    config, ranker = components.bundle.config(SpellingConfig), WordRanker(components)
    read, features = (
        PassageReader(components, config.trusted_count),
        ContextFeatures(components, ranker.rules),
    )
    return SimpleNamespace(
        config=config, rank=ranker, rules=ranker.rules, read=read, features=features
    )


def described(speller, keys, with_cuts=True):
    """Return the suspects, with the kernels' records of them."""
    passage = speller.read(keys)
    ranked = finish(speller.rank([passage], NO_KNOWN_WORDS, Budget(1)))
    if with_cuts:
        finish(speller.features.add_cuts(ranked))
    leads = finish(speller.features.leads(passage, ranked, NO_KNOWN_WORDS))
    found = speller.features(leads)
    return [found.suspect(index) for index in range(len(leads))], found, (passage, ranked)


def of_kind(speller, keys, suspicion, with_cuts=True):
    suspects = described(speller, keys, with_cuts)[0]
    return {one.position: one for one in suspects if one.suspicion is suspicion}


@given(texts)
def test_only_the_words_that_are_not_trusted_are_doubted(components, speller, keys):
    lexicon = components.vocabulary.lexicon
    is_doubted = ~is_trusted(lexicon, speller.config.trusted_count)[lexicon.rows(keys)]
    assert speller.read([*keys, "।"]).doubted == np.flatnonzero(is_doubted).tolist()


@given(texts)
def test_a_common_word_is_suspected_where_a_lookalike_fits_better(plain, confusions, speller, keys):
    def is_misfit(index):
        def fit(word):
            return sum(plain.lifts_between([LINE_START, *keys[:index]], [word], keys[index + 1 :]))

        rivals = confusions.get(keys[index], {}).items()
        gains = [(fit(rival) - fit(keys[index]), log_odds) for rival, log_odds in rivals]
        return any(gain > 0 and gain + log_odds > math.log(0.05) for gain, log_odds in gains)

    found = of_kind(speller, keys, Suspicion.REAL_WORD)
    assert list(found) == list(filter(is_misfit, range(len(keys)) if len(keys) > 1 else ()))
    for index, suspect in found.items():
        rivals = confusions[keys[index]]
        assert suspect.candidates.keys == list(rivals)
        assert suspect.probabilities == pytest.approx(softmax(np.array([0, -12, *rivals.values()])))


def odds_of_pair(plain, first, last):
    odds = (
        plain.probability(first) * plain.probability(first, last) / plain.probability(first + last)
    )
    return odds if plain.id(first + last) else odds / 0.005


@given(texts)
@example(["सर", "कार", "ने", "उन्हों", "ने"])
def test_two_words_are_suspected_where_one_word_of_their_letters_is_likely(
    components, plain, speller, keys
):
    expected = {
        index: odds
        for index, (first, last) in enumerate(pairwise(keys))
        if components.vocabulary.lexicon.row(first + last) >= 0
        and not speller.rules.is_misspelt(first + last)
        and (odds := 0.005 / odds_of_pair(plain, first, last)) > 0.01
    }
    found = of_kind(speller, keys, Suspicion.SPLIT)
    assert {
        i: one.probabilities[2] / one.probabilities[0] for i, one in found.items()
    } == pytest.approx(expected)
    assert all(
        one.candidates[:2] == (" ".join(keys[i : i + 2]), ["".join(keys[i : i + 2])])
        for i, one in found.items()
    )


@given(words, words, words)
def test_a_rare_word_gains_its_two_likeliest_cuts(components, plain, speller, first, second, third):
    def is_sound(key):
        return components.vocabulary.count(key) and not speller.rules.is_misspelt(key)

    typed = first + second + third
    uncut, cut = (of_kind(speller, [typed], Suspicion.RARE_WORD, so).get(0) for so in (False, True))
    assume(uncut and not speller.rules.analyse(typed).is_regular)
    pairs = [(typed[:index], typed[index:]) for index in range(1, len(typed))]
    odds = {" ".join(p): 0.005 * odds_of_pair(plain, *p) for p in pairs if all(map(is_sound, p))}
    best = sorted(odds, key=odds.get, reverse=True)[:2]
    weights = np.array([*uncut.probabilities, *(uncut.probabilities[0] * odds[k] for k in best)])
    assert cut.candidates.keys == uncut.candidates.keys + best
    assert cut.probabilities == pytest.approx(weights / weights.sum())


def choice_features(plain, before, words, after, prior):
    counts = [plain.count(word) for word in words]
    counts_before, counts_after = plain.lifts_between(before, words, after)
    return {
        "odds": prior,
        "count": math.log1p(min(counts)),
        "greater_count": math.log1p(max(counts)),
        "length": math.log(min(map(len, words))),
        "pair_within": math.log1p(plain.count(*words)) if len(words) > 1 else 0,
        "pair_before": math.log1p(plain.count([None, *before][-1], words[0])),
        "pair_after": math.log1p(plain.count(words[-1], [*after, None][0])),
        "counts_before": counts_before,
        "counts_after": counts_after,
    }


def network_fits(components, before, words, after):
    """How much likelier than usual the words are in this place, and the next two after them."""
    network, vocabulary = components.language_model, components.vocabulary
    counts = vocabulary.top_counts + 1

    def lift(row, word):
        states, ids = finish(network.states(packed_rows([row]))), vocabulary.top_ids([word])
        return (network.scores(states, np.zeros(1, int), ids) - np.log(counts[ids] / counts.sum()))[
            0
        ]

    row = [*(before[-8:] or [LINE_START]), *words]
    return {
        "network_before": lift(before[-8:], words[0]) if before else 0,
        "network_after": sum(
            lift(row + after[:index], word) for index, word in enumerate(after[:2])
        ),
    }


@settings(max_examples=40)
@given(
    st.lists(
        words | st.sampled_from(["सरकर", "भारतने", "सर", "कार", "लिये"]), min_size=1, max_size=12
    )
)
def test_the_best_candidates_get_a_row_of_features(components, plain, speller, keys):
    suspects, found, _held = described(speller, keys)
    rows = (dict(zip(NAMES, row, strict=True)) for row in found.features.tolist())
    for suspect, record in zip(suspects, found.suspects, strict=True):
        before, after = keys[: suspect.position], keys[suspect.end :]
        hypotheses, priors = suspect.candidates.hypotheses, np.log(suspect.probabilities)
        choices = [
            choice_features(plain, before, choice.split(), after, prior)
            for choice, prior in zip(hypotheses, priors, strict=True)
        ]
        scores = [c["odds"] + c["counts_before"] + c["counts_after"] for c in choices]
        ranked = sorted(range(2, len(hypotheses)), key=lambda number: -scores[number])
        choices[1]["odds"] = np.logaddexp.reduce(priors[[1, *ranked[5:]]])
        assert list(record.listed)[: record.rows] == [0, 1, *ranked[:5], 1]
        for number, is_open in zip(record.listed[0 : record.rows], record.is_open, strict=False):
            if is_open:
                choices[number] |= network_fits(
                    components, before, hypotheses[number].split(), after
                )
            row = next(rows)
            assert row["two_words"] == (" " in hypotheses[number])
            assert row["confused"] == (
                (hypotheses[0], hypotheses[number]) in speller.rules.confused
            )
            assert row["prior"] == pytest.approx(choices[number]["odds"], abs=1e-4)
            for name, typed in choices[0].items():
                expected = typed, choices[number].get(name, typed) - typed
                assert (row[f"typed_{name}"], row[f"{name}_gain"]) == pytest.approx(
                    expected, abs=1e-3 if name.startswith("network") else 1e-4
                )


@given(texts, st.integers(0, 99))
def test_a_hypothesis_gains_what_the_reranker_adds_to_its_prior(speller, keys, seed):
    suspects, found, _held = described(speller, keys)
    logits = np.random.default_rng(seed).normal(size=len(found.features)).astype("f")
    gains, calibration = iter(logits - found.features[:, NAMES.index("prior")]), [0.5, -1, 2]
    kernel("revise_suspects")(found.suspects, len(suspects), found.features, logits, calibration)
    for index, (suspect, record) in enumerate(zip(suspects, found.suspects, strict=True)):
        *own, of_rest = islice(gains, record.rows)
        added = np.full(len(suspect.probabilities), of_rest, float)
        added[list(record.listed)[: len(own)]] = own
        added[0] -= calibration[record.kind] * (len(keys) > 1)
        expected = softmax(np.log(suspect.probabilities) + added)
        assert found.suspect(index).probabilities == pytest.approx(expected, rel=1e-4)


spellings = st.lists(
    st.tuples(st.lists(words, min_size=1, max_size=2).map(" ".join), st.floats(0.01, 1)),
    min_size=1,
    max_size=3,
).map(lambda pairs: Spellings.best_of(*zip(*pairs, strict=True)))


@given(st.lists(spellings, min_size=1, max_size=4))
def test_a_spellings_probability_is_that_of_all_the_lines_that_have_it(components, plain, line):
    ngrams, totals = components.ngrams, [np.zeros(len(one.keys)) for one in line]
    for choice in product(*(range(len(one.keys)) for one in line)):
        chosen = [one.keys[index].split() for one, index in zip(line, choice, strict=True)]
        before = [None, None, *(keys[-1] for keys in chosen)]
        lifts = np.exp([plain.lift(*before[i : i + 2], keys[0]) for i, keys in enumerate(chosen)])
        priors = [one.probabilities[index] for one, index in zip(line, choice, strict=True)]
        for total, index in zip(totals, choice, strict=True):
            total[index] += np.prod(priors * lifts**0.35)
    for found, total in zip(in_context(line, ngrams, 0.35), totals, strict=True):
        assert found == pytest.approx(total / total.sum())
