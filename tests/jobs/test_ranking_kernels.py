"""The kernels that find and weigh a word's candidates or spellings, each against plain Python."""

import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lafz.bundles.bundle import SHIPPED, read_bundle
from lafz.bundles.lexicon import ABSENT, Mark
from lafz.common.arrays import softmax
from lafz.common.slices import finish
from lafz.jobs.spelling.budget import Budget
from lafz.jobs.spelling.candidates.known_words import NO_KNOWN_WORDS, KnownWords
from lafz.jobs.spelling.passage import PassageReader
from lafz.jobs.spelling.ranking.word_ranker import WordRanker
from lafz.jobs.spelling.schema import EDIT_RULES, WORD_RANKER, SpellingConfig
from lafz.jobs.spelling.suspects import Suspect, Suspicion
from lafz.kernels import packed
from lafz.runtime.components import Components
from lafz.runtime.transliteration.proposals import FEATURES, NativeSpeller
from lafz.runtime.transliteration.spellers import Capitals, Spellings, Typed
from lafz.runtime.transliteration.tables import Tables
from lafz_training.toolkit.spelling import WordDescriber

typos = st.text("aehikmnrst", min_size=3, max_size=9)


@pytest.fixture(scope="module")
def urdu():
    return Components(read_bundle(SHIPPED / "ur-Latn-cocnn"))


@pytest.fixture(scope="module")
def ranker(urdu):
    return WordRanker(urdu)


def candidates_of(words):
    return [Suspect.read(0, found, Suspicion.RARE_WORD).candidates for _, found in words.items()]


@given(typos)
def test_each_candidate_comes_once_and_a_top_word_has_its_cosine(urdu, ranker, typed):
    known = KnownWords({typed + "x": ""}, ranker.phonetic_encoder, ranker.rules.morphology)
    (strongest,) = candidates_of(ranker.candidates.find_strongest([typed], known))
    ((_, keys, cosines),) = candidates_of(ranker.candidates.find([typed], known))
    assert {*strongest.keys, typed + "x"} <= set(keys)
    assert len({typed, *keys}) == 1 + len(keys)
    assert not any(urdu.vocabulary.lexicon.has(key, Mark.MISSPELT) for key in keys)
    cnnvecs, ids, _ = urdu.word_encoder(packed([typed, *keys]))
    directions = cnnvecs / np.linalg.norm(cnnvecs, axis=1, keepdims=True)
    expected = np.where(ids[1:], directions[1:] @ directions[0], np.nan)
    assert cosines == pytest.approx(expected, abs=1e-4, nan_ok=True)


@pytest.fixture(scope="module")
def plain_ranker(urdu, ranker):
    """It gives a word's candidates, their probabilities, and whether it is a rare spelling."""
    config, error_models = urdu.bundle.config(SpellingConfig), urdu.bundle.json(EDIT_RULES)
    describe = WordDescriber(urdu, config.sounds, ranker.rules.stored, config.trusted_count)

    def rank(typed):
        ((features, candidates),) = describe([typed], error_models)
        columns = dict(zip(describe.names, features.T, strict=True))
        counts, in_lists = (np.expm1(columns[name]).round() for name in ("count", "per_billion"))
        is_alike = (columns["distance"] == 1) & (columns["phonetic_distance"] == 0)
        is_far_commoner = (counts >= 50 * counts[0]) & (in_lists >= 500 * in_lists[0])
        is_vouched_for = columns["listed"][0] or columns["typed_lemma_count"][0]
        is_rare = counts[0] and len(typed) > 5 and not is_vouched_for
        if is_rare := bool(is_rare and (is_alike & is_far_commoner).any()):
            columns["count"][:2] = columns["typed_count"][:] = 0
        score, cosines = (
            urdu.ranker(WORD_RANKER, config.features, describe.names),
            columns["similarity"].copy(),
        )
        is_known = np.append([1, 1], urdu.vocabulary.top_ids(candidates.keys)) > 0
        columns["similarity"][:] = np.where(is_known, cosines, 0.95)
        is_known |= score(features) > score(features).max() - 3
        columns["similarity"][:] = np.where(is_known, cosines, 0.75)
        return candidates.keys, softmax(score(features)), is_rare

    return rank


@settings(max_examples=12)
@given(typos.map("{}qx".format))
@example("pakistaan")
@example("hakoomatt")
def test_a_rare_candidates_cosine_counts_only_if_it_could_win(urdu, ranker, plain_ranker, typed):
    passage = PassageReader(urdu, trusted_count=10**9)([typed])
    (suspect,) = finish(ranker([passage], NO_KNOWN_WORDS, Budget(1))).alone(passage)
    keys, probabilities, is_rare = plain_ranker(typed)
    assert suspect.candidates.keys == keys
    assert suspect.probabilities == pytest.approx(probabilities, abs=1e-4)
    lexicon = urdu.vocabulary.lexicon
    is_unseen = lexicon.row(typed) == ABSENT or lexicon.has(typed, Mark.MISSPELT)
    assert suspect.always_flagged == (is_rare or is_unseen)


@pytest.fixture(scope="module")
def hindi():
    return Components(read_bundle(SHIPPED / "hi-cocnn"))


@pytest.fixture(scope="module")
def tables(hindi):
    return Tables(hindi.bundle, hindi.indexes)


romans = st.builds(
    Typed,
    typos | st.sampled_from(["nhi", "school", "the", "rahul", "bjp", "mein", "delhi", "k"]),
    st.sampled_from(Capitals),
)


@given(romans)
def test_a_spellings_features_are_what_the_network_and_the_tables_say(hindi, tables, word):
    ((keys,), features, _), vocabulary = hindi.converter.proposer([word]), hindi.vocabulary
    (written,), seen = hindi.converter.transducer([word.key]), tables.sightings.get(word.key, {})
    english, by_sound = tables.english.get(word.key, (0, []))
    for key, found in zip(keys, features.tolist(), strict=True):
        row = min(map(vocabulary.lexicon.row, key.split()), key=vocabulary.frequency)
        probability = sum(p for one, p in written.items() if hindi.tokeniser.normalise(one) == key)
        expected = {
            "prior": math.log(probability + 1e-5),
            "best_prior": features[:, 0].max(),
            "sightings": math.log1p(seen.get(key, 0)),
            "share_of_sightings": seen.get(key, 0) / (sum(seen.values()) + 1),
            "all_sightings": math.log1p(sum(seen.values())),
            "in_chat": key in tables.chat.get(word.key, []),
            "in_names": key in tables.names.get(word.key, []),
            "capitals": word.is_capitals,
            "titled": word.capitals % Capitals.ALL,
            "length": math.log(len(word.key)),
            "frequency": math.log1p(vocabulary.frequency(row)),
            "count": math.log1p(vocabulary.lexicon.counts[row]),
            "known": row != ABSENT,
            "two_words": " " in key,
            "english": english,
            "by_sound": 1 / (1 + by_sound.index(key)) if key in by_sound else 0,
        }
        for name in ("listed", "validated", "name", "misspelt"):
            expected[name] = vocabulary.lexicon.marks[row] & Mark[name.upper()] > 0
        assert [found[FEATURES.index(name)] for name in expected] == pytest.approx(
            list(map(float, expected.values())), abs=1e-4
        )


@given(romans)
def test_the_first_list_that_has_a_word_gets_as_much_again_as_all_spellings(hindi, word):
    (keys,), features, _ = hindi.converter.proposer([word])
    column = dict(zip(FEATURES, features.T.astype(float), strict=True))
    is_english = column["english"] > 15.5 + 3 * column["all_sightings"]
    lists = [
        column["in_chat"] * (not word.is_capitals),
        column["in_names"] * (word.capitals is Capitals.NAME or not column["all_sightings"][0]),
        column["by_sound"] * column["known"] * is_english * (not word.is_capitals),
    ]
    weights = softmax(column["prior"])
    if (listed := next((one > 0 for one in lists if one.any()), None)) is not None:
        weights[listed] *= 1 + 1 / weights[listed].sum()
    sources = sum(
        column[name] for name in ("share_of_sightings", "in_chat", "by_sound", "in_names")
    )
    fit = np.minimum(np.exp(column["prior"]) + sources, 1) @ np.exp(column["frequency"])
    expected = Spellings.best_of(keys, weights.tolist())
    (found,) = NativeSpeller(hindi.converter.proposer, lambda rows: rows[:, 0].copy())([word])
    assert found == (expected.keys, pytest.approx(expected.probabilities), pytest.approx(fit))
