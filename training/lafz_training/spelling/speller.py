"""Add a spell checker to a bundle that holds its language model, lexicon and n-grams."""

import json
import random
from collections.abc import Sequence
from itertools import chain, permutations
from typing import Any

from lafz.bundles.lexicon import Lexicon
from lafz.text.edits import EditRules
from lafz_training.data.errors.misspeller import Misspeller
from lafz_training.data.errors.spelling_pairs import Pair, learn_rules
from lafz_training.data.errors.text_errors import ErrorPlanter
from lafz_training.data.errors.typing_errors import phonetic_sounds
from lafz_training.dataset import SIGHTINGS_TO_IMITATE, Dataset
from lafz_training.export.draft import Draft
from lafz_training.fitting.ranking import Example, fit_ranker
from lafz_training.recipe import Recipe
from lafz_training.spelling.cases import Case, CaseMaker
from lafz_training.spelling.confusions import find_confusions
from lafz_training.spelling.examples import ExampleMaker, running_words
from lafz_training.spelling.likely_slips import LikelySlips
from lafz_training.spelling.real_pairs import real_pairs
from lafz_training.spelling.thresholds import calibration, thresholds
from lafz_training.toolkit import Components, KernelRanker, spelling

_MIN_TRUSTED_COUNT = 5
_ERRORS_FOR_RULES = 10  # times the ranker's examples of one kind
_SIGHTINGS_OF_A_GENERATED_RULE = 3
_CASES_FOR_EACH_STEP = 25  # ten passes; after more, the context reranker learns its cases by heart
_SPACE_ERROR_PROBABILITY = 0.005
_WORDS_BEFORE = 8
_NETWORK_MARGIN = 5.0
_WEIGHT_OF_REAL_SENTENCES = 0.5  # against 1 for dev text with planted errors


def add_speller(draft: Draft, recipe: Recipe, dataset: Dataset) -> None:
    rng, confused = random.Random(recipe.seed), _rivals(dataset.errors.rules.confused)
    slips = LikelySlips(Lexicon.read(draft.seal()), recipe.spelling.shortest_slip)
    config, misspeller = _add_word_ranker(draft, recipe, dataset, confused, slips, rng)
    describer = spelling.ContextDescriber(Components(draft.seal()))
    planter = ErrorPlanter(dataset.vocabulary.script, misspeller, confused)
    maker = CaseMaker(dataset, recipe.spelling, describer, planter, slips)
    limits = _decisions(maker, *_add_context_reranker(draft, recipe, maker, rng))
    draft.add_component(config.model_copy(update={"context_features": describer.names, **limits}))


def _rivals(groups: Sequence[str]) -> dict[str, list[str]]:
    rivals: dict[str, list[str]] = {}
    for word, other in chain.from_iterable(permutations(group.split(), 2) for group in groups):
        rivals.setdefault(word, []).append(other)
    return rivals


def _add_word_ranker(
    draft: Draft,
    recipe: Recipe,
    dataset: Dataset,
    confused: dict[str, list[str]],
    slips: LikelySlips,
    rng: random.Random,
) -> tuple[spelling.SpellingConfig, Misspeller]:
    """Fit the word ranker. Also return a misspeller that imitates all the real errors."""
    components, settings = Components(draft.seal()), recipe.spelling
    lexicon, vocabulary = components.vocabulary.lexicon, dataset.vocabulary
    sounds = phonetic_sounds(vocabulary.script, vocabulary.alphabet.characters)
    trusted_count = max(
        _MIN_TRUSTED_COUNT, round(settings.trusted_per_million * lexicon.counts.sum() / 1e6)
    )
    rules = spelling.StoredRules(
        **dict(dataset.errors.rules), corrections=dataset.errors.corrections
    )
    pairs = real_pairs(dataset, lexicon, trusted_count)
    misspeller = Misspeller(
        vocabulary.script, dataset.tokeniser, learn_rules(pairs, SIGHTINGS_TO_IMITATE)
    )
    error_models = _error_models(dataset, pairs, _ERRORS_FOR_RULES * settings.examples, rng)
    describer = spelling.WordDescriber(components, sounds, rules, trusted_count)
    is_trusted = spelling.is_trusted(lexicon, trusted_count)
    maker = ExampleMaker(
        dataset, pairs, misspeller, lexicon, slips, is_trusted, describer, error_models
    )
    examples, path = maker.training(settings, rng), draft.folder / spelling.WORD_RANKER
    fit_ranker(examples, path, steps=settings.steps, seed=recipe.seed)
    config = spelling.SpellingConfig(
        trusted_count=trusted_count,
        sounds=sounds,
        features=describer.names,
        context_features=[],
        space_error_chance=_SPACE_ERROR_PROBABILITY,
        words_before=_WORDS_BEFORE,
        network_margin=_NETWORK_MARGIN,
        flag_above=1,
        suggest_above=1,
        apply_above=1,
    )
    edit_costs = spelling.EditCosts(spelling.edit_rule_arrays(error_models))
    confusions = find_confusions(lexicon, config, edit_costs, settings.error_rate, confused)
    draft.write_text(spelling.SPELLING_RULES, rules.model_dump_json())
    draft.write_text(spelling.EDIT_RULES, json.dumps(error_models, ensure_ascii=False))
    draft.write_text(spelling.CONFUSIONS, json.dumps(confusions, ensure_ascii=False))
    draft.add_component(config)
    return config, misspeller


def _add_context_reranker(
    draft: Draft, recipe: Recipe, maker: CaseMaker, rng: random.Random
) -> tuple[list[Case], KernelRanker]:
    """Return its cases of running text, and the reranker."""
    running, mended = (
        maker.running(rng),
        [sentence for sentence in maker.dataset.errors.sentences if sentence.meant],
    )
    cases = running + maker.corrected(mended, _WEIGHT_OF_REAL_SENTENCES) + maker.alone(rng)
    examples = [Example(one.features, one.row_of(truth), weight) for one, truth, weight in cases]
    steps = min(recipe.spelling.steps, 1 + len(examples) // _CASES_FOR_EACH_STEP)
    path = draft.folder / spelling.CONTEXT_RANKER
    return running, fit_ranker(examples, path, steps=steps, seed=recipe.seed, has_prior=True)


def _decisions(maker: CaseMaker, running: Sequence[Case], ranker: KernelRanker) -> dict[str, Any]:
    """Fit the calibration and the thresholds."""
    describe, errors = maker.describe, maker.dataset.errors

    def reranked(described: spelling.InContext) -> spelling.Suspect:
        return described.reranked(ranker(described.features))

    judged = [
        (reranked(case.described), case.truth != spelling.AS_TYPED)
        for case in maker.corrected(errors.calibration, share=1)
    ]
    edited = [(keys, list(map(reranked, describe(keys, [0, len(keys)])))) for keys in errors.edited]
    # Writers whose sentences were mended err far more than most, so careful text counts too.
    judged += [
        (one, maker.is_wrong(one.candidates.typed)) for _, suspects in edited for one in suspects
    ]
    shifts = calibration(judged)

    def calibrated(suspect: spelling.Suspect) -> spelling.Suspect:
        return spelling.shifted(suspect, shifts.get(suspect.suspicion.value, 0))

    if edited:
        needless = [
            one
            for keys, suspects in edited
            for one in describe.adjusted(keys, [*map(calibrated, suspects)])
        ]
        words = sum(key[0].isalpha() for keys in errors.edited for key in keys)
    else:
        right = (case.described for case in running if case.truth == spelling.AS_TYPED)
        needless = [calibrated(reranked(described)) for described in right]
        words = round(1 / running[0].weight) if running else 0
    return {"calibration": shifts, **thresholds(needless, words, maker.recipe)}


def _error_models(
    dataset: Dataset, pairs: Sequence[Pair], errors: int, rng: random.Random
) -> dict[str, EditRules]:
    # Leave out the learned rules, which would leak each real pair into its own features.
    misspeller = Misspeller(dataset.vocabulary.script, dataset.tokeniser)
    words = rng.choices(sorted(set(running_words(dataset))), k=errors)
    generated = [Pair(misspeller.misspell(word, rng), word) for word in words]
    return {
        "observed": learn_rules(pairs, 1),
        "generated": learn_rules(generated, _SIGHTINGS_OF_A_GENERATED_RULE),
    }
