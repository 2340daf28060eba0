"""Add a spell checker to a bundle that holds its language model, lexicon and n-grams."""

import json
import random

from lafz.bundles.manifest import Scores
from lafz.text.edits import EditRules
from lafz.toolkit import Components, Graph, spelling
from lafz_training.data.misspeller import Misspeller
from lafz_training.data.spelling_pairs import Pair, learn_rules
from lafz_training.data.typing_errors import phonetic_sounds
from lafz_training.dataset import Dataset
from lafz_training.export.draft import Draft
from lafz_training.fitting.ranking import Example, fit_ranker
from lafz_training.recipe import Recipe
from lafz_training.spelling.cases import CaseMaker
from lafz_training.spelling.confusions import find_confusions
from lafz_training.spelling.examples import ExampleMaker, running_words
from lafz_training.spelling.thresholds import thresholds

_LEAST_TRUSTED_COUNT = 5
_ERRORS_FOR_RULES = 10  # times the ranker's examples of one kind
_SIGHTINGS_OF_A_GENERATED_RULE = 3
_CASES_FOR_EACH_STEP = 25  # ten passes; after more, the context reranker learns its cases by heart
_MOST_DEV_PAIRS = 1500
_SPACE_ERROR_CHANCE = 0.005


def add_speller(draft: Draft, recipe: Recipe, dataset: Dataset) -> Scores:
    rng = random.Random(recipe.seed)
    config = _add_word_ranker(draft, recipe, dataset, rng)
    _add_context_reranker(draft, config, recipe, dataset, rng)
    dev_pairs = rng.sample(dataset.dev_pairs, min(len(dataset.dev_pairs), _MOST_DEV_PAIRS))
    return _scores(Components(draft.seal()), dev_pairs) if dev_pairs else {}


def _add_word_ranker(
    draft: Draft, recipe: Recipe, dataset: Dataset, rng: random.Random
) -> spelling.SpellingConfig:
    components, settings = Components(draft.seal()), recipe.spelling
    lexicon, vocabulary = components.vocabulary.lexicon, dataset.vocabulary
    sounds = phonetic_sounds(vocabulary.script, vocabulary.alphabet.characters)
    trusted_count = max(
        _LEAST_TRUSTED_COUNT, round(settings.trusted_per_million * lexicon.counts.sum() / 1e6)
    )
    error_models = _error_models(dataset, _ERRORS_FOR_RULES * settings.examples, rng)
    describer = spelling.WordDescriber(components, sounds, trusted_count)
    maker = ExampleMaker(dataset, lexicon, trusted_count, describer, error_models)
    examples, path = maker.training(settings, rng), draft.folder / spelling.WORD_RANKER
    fit_ranker(examples, path, steps=settings.steps, seed=recipe.seed)
    config = spelling.SpellingConfig(
        trusted_count=trusted_count,
        sounds=sounds,
        features=describer.names,
        context_features=[],
        space_error_chance=_SPACE_ERROR_CHANCE,
        flag_above=1,
        apply_above=1,
    )
    edit_costs = spelling.EditCosts(error_models)
    confusions = find_confusions(lexicon, config, edit_costs, settings.error_rate)
    draft.write_text(spelling.EDIT_RULES, json.dumps(error_models, ensure_ascii=False))
    draft.write_text(spelling.CONFUSIONS, json.dumps(confusions, ensure_ascii=False))
    draft.add_component(config)
    return config


def _add_context_reranker(
    draft: Draft,
    config: spelling.SpellingConfig,
    recipe: Recipe,
    dataset: Dataset,
    rng: random.Random,
) -> None:
    describer = spelling.ContextDescriber(Components(draft.seal()))
    maker, path = (
        CaseMaker(dataset, recipe.spelling, describer),
        draft.folder / spelling.CONTEXT_RANKER,
    )
    running = maker.running(rng)
    examples = [
        Example(described.features, described.row_of(truth), weight)
        for described, truth, weight in running + maker.alone(rng)
    ]
    steps = min(recipe.spelling.steps, 1 + len(examples) // _CASES_FOR_EACH_STEP)
    fit_ranker(examples, path, steps=steps, seed=recipe.seed, has_prior=True)

    ranker, right = Graph(path), [c.described for c in running if c.truth == spelling.AS_TYPED]
    needless = [one.reranked(ranker(features=one.features)[0]) for one in right]
    limits = thresholds(needless, round(1 / running[0].weight) if right else 0, recipe.spelling)
    draft.add_component(config.model_copy(update={"context_features": describer.names, **limits}))


def _error_models(dataset: Dataset, errors: int, rng: random.Random) -> dict[str, EditRules]:
    # Without the learned rules, which would carry each real pair into its own features.
    misspeller = Misspeller(dataset.vocabulary.script, dataset.tokeniser)
    words = rng.choices(sorted(set(running_words(dataset))), k=errors)
    generated = [Pair(misspeller.misspell(word, rng), word) for word in words]
    return {
        "observed": learn_rules(dataset.pairs, 1),
        "generated": learn_rules(generated, _SIGHTINGS_OF_A_GENERATED_RULE),
    }


def _scores(components: Components, pairs: list[Pair]) -> Scores:
    first = rightly = wrongly = 0
    checked = spelling.check(components, [wrong for wrong, _ in pairs])
    normalise = components.tokeniser.normalise
    for errors, (_, right) in zip(checked, pairs, strict=True):
        for error in errors[:1]:
            is_right = [normalise(offer.word) for offer in error.suggestions[:1]] == [right]
            first += is_right
            rightly += error.applied and is_right
            wrongly += error.applied and not is_right
    counts = {"top1": first, "rightly_applied": rightly, "wrongly_applied": wrongly}
    return {f"dev_spelling_{name}": 100 * count / len(pairs) for name, count in counts.items()}
