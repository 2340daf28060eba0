"""The kernels that read a word between its neighbours, each against plain Python."""

import json
import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.bundles.bundle import SHIPPED, read_bundle
from lafz.common.slices import finish
from lafz.jobs.spelling.candidates.known_words import NO_KNOWN_WORDS
from lafz.jobs.spelling.context.features import NAMES
from lafz.jobs.spelling.context.real_words import RealWordErrors
from lafz.jobs.spelling.context.token_ids import read_passage
from lafz.jobs.spelling.schema import CONFUSIONS
from lafz.kernels import constant, kernel, packed, record
from lafz.runtime.components import Components
from lafz.runtime.transliteration.context import in_context
from lafz.runtime.transliteration.spellers import Spellings
from lafz.text.tokens import LINE_START, UNKNOWN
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
    assert components.ngrams.probabilities(ids)[0] == pytest.approx(plain.probability(*keys))
    assert components.ngrams.lifts(ids)[0] == pytest.approx(plain.lift(*keys))


@pytest.fixture(scope="module")
def real_words(components):
    return RealWordErrors(components)


@given(texts)
def test_a_common_word_is_suspected_where_a_lookalike_fits_better(
    components, plain, confusions, real_words, keys
):
    def is_misfit(index):
        def fit(word):
            return sum(plain.lifts_between([LINE_START, *keys[:index]], [word], keys[index + 1 :]))

        rivals = confusions.get(keys[index], {}).items()
        gains = [(fit(rival) - fit(keys[index]), log_odds) for rival, log_odds in rivals]
        return any(gain > 0 and gain + log_odds > math.log(0.05) for gain, log_odds in gains)

    passage = finish(read_passage(components, keys))
    suspects = finish(real_words.suspects(passage, NO_KNOWN_WORDS))
    assert [s.position for s in suspects] == list(filter(is_misfit, range(len(keys))))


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


def describe(components, keys, index, hypotheses, priors):
    listed = np.empty(constant("MAX_ROWS"), record("ListedRow"))
    bounds, features = np.empty(2, np.int32), np.empty((len(listed), len(NAMES)), np.float32)
    span = index, index + 1, len(hypotheses), False, False, False
    passage = finish(read_passage(components, keys))
    given = [span], 1, packed(hypotheses), priors, 3.0
    kernel("describe_suspects")(passage.struct, *given, bounds, listed, features)
    rows = [dict(zip(NAMES, row, strict=True)) for row in features[: bounds[1]].tolist()]
    return listed["hypothesis"][: bounds[1]].tolist(), rows


@given(texts, st.lists(st.lists(words, min_size=1, max_size=2, unique=True), max_size=8), st.data())
def test_the_best_candidates_get_a_row_of_features(components, plain, keys, candidates, data):
    index = data.draw(st.integers(0, len(keys) - 1))
    before, after = keys[:index], keys[index + 1 :]
    hypotheses = [[keys[index]], [keys[index]], *candidates]
    priors = [-0.37 * number for number in range(len(hypotheses))]
    choices = [
        choice_features(plain, before, choice, after, prior)
        for choice, prior in zip(hypotheses, priors, strict=True)
    ]
    scores = [c["odds"] + c["counts_before"] + c["counts_after"] for c in choices]
    ranked = sorted(range(2, len(hypotheses)), key=lambda number: -scores[number])
    choices[1]["odds"] = np.logaddexp.reduce([priors[number] for number in (1, *ranked[5:])])

    listed, rows = describe(components, keys, index, list(map(" ".join, hypotheses)), priors)
    assert listed == [0, 1, *ranked[:5], 1]
    for number, row in zip(listed, rows, strict=True):
        assert row["two_words"] == (len(hypotheses[number]) == 2)
        assert row["prior"] == pytest.approx(choices[number]["odds"], abs=1e-4)
        for name, typed in choices[0].items():
            expected = typed, choices[number][name] - typed
            assert (row[f"typed_{name}"], row[f"{name}_gain"]) == pytest.approx(expected, abs=1e-4)


spellings = st.lists(
    st.tuples(st.lists(words, min_size=1, max_size=2).map(" ".join), st.floats(0.01, 1)),
    min_size=1,
    max_size=3,
).map(lambda pairs: Spellings.best_of(*zip(*pairs, strict=True)))


@given(st.lists(spellings, min_size=1, max_size=4))
def test_a_spellings_probability_is_that_of_all_the_lines_that_have_it(components, line):
    ngrams, totals = components.ngrams, [np.zeros(len(one.keys)) for one in line]
    for choice in product(*(range(len(one.keys)) for one in line)):
        chosen = [one.keys[index].split() for one, index in zip(line, choice, strict=True)]
        before = [UNKNOWN, UNKNOWN, *(keys[-1] for keys in chosen)]
        runs = [[*before[i : i + 2], keys[0]] for i, keys in enumerate(chosen)]
        ids = np.array(list(map(components.vocabulary.ids, runs)))
        alone = ngrams.probabilities(ids[:, -1:])
        lifts = np.where(ids[:, -1], ngrams.probabilities(ids) / alone, 1)
        priors = [one.probabilities[index] for one, index in zip(line, choice, strict=True)]
        for total, index in zip(totals, choice, strict=True):
            total[index] += np.prod(priors * lifts**0.35)
    for found, total in zip(in_context(line, ngrams, 0.35), totals, strict=True):
        assert found == pytest.approx(total / total.sum())
